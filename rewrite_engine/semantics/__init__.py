"""What ops mean: type functions and NumPy kernels."""
