"""Each module is run from the checkout: `python -m benchmarks.NAME DATA_FOLDER [PART...]`."""
