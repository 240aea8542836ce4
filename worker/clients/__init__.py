"""Kafka clients of the commands around the worker: publish, consume and replay."""
