"""The HTTP API, the metrics, the probes and the live page."""
