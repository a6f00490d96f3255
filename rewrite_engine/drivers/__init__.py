"""The drivers that apply rules to a module."""
