"""Text to summary: pure functions, no Kafka and no trained models."""
