"""From a corpus to a `Model`, written once over shards for threads and for a cluster."""
