"""Definitions of the ops we know."""
