"""All that touches the outside: Kafka, files, HTTP and the command line."""
