"""Every printed figure about a classifier: scores on labelled documents, and the estimate from training."""
