"""Compiled kernels, the threads that run them, and corpora held as shards."""
