"""Kafka outside the agents, on kafka-python: topics, sending, tailing and replay."""
