"""What the ensemble sees of a summary. Training and serving share this code."""
