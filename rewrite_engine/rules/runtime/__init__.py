"""What compiled rules call while they match, build and replace."""
