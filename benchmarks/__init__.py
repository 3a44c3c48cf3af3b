"""Measurements of topicboost beside its peers. Run `python -m benchmarks --help`."""
