"""Finds wrong rules without sample input."""
