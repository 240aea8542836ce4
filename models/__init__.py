"""Summary to verdict: features, the ensemble and its training."""
