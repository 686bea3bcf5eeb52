"""Title candidates, and how search ranks them."""
