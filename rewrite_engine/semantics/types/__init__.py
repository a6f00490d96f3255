"""Type functions: what an op gives, from what it takes."""
