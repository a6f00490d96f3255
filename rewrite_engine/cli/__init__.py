"""The rwr command."""
