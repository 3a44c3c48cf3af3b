"""The members of the default classifier, and their weighting on held-out errors."""
