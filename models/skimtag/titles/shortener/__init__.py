"""A small network that shortens a sentence by choosing, from left to right, the next word to keep."""
