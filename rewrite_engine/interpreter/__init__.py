"""Runs a module on NumPy arrays."""
