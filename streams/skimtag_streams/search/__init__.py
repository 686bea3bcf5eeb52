"""Search back ends, and the batching, cache and budget in front of them."""
