"""Compares what a module computes before and after it is rewritten."""
