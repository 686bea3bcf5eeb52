"""The service around the skimtag library. Its contract is its commands, messages, routes and metrics."""
