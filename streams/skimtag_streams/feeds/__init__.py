"""News feeds in, and labelled feeds out."""
