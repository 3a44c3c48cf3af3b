"""The same training and prediction on a Dask cluster, which does the scheduling, transport and retries."""

from topicboost.errors import ClusterError

try:
    import distributed  # noqa: F401
except ImportError as error:
    raise ClusterError(
        'A cluster needs the extra "cluster". In a clone, run: pip install ".[cluster]"'
    ) from error

from topicboost.cluster.connection import connect
from topicboost.cluster.jobs import find_topics, predict, train
from topicboost.cluster.jobs import reader_on as reader_on
from topicboost.cluster.jobs import stream as stream

__all__ = ["connect", "find_topics", "predict", "train"]
