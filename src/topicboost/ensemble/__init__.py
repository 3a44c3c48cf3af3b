"""The default method: an ensemble of linear members, weighted on held-out scores."""
