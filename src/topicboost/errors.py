"""The errors that a user can cause and put right. Each message says how."""


class TopicBoostError(Exception):
    """The base of every error that topicboost raises on purpose. Its message says what to change.

    Examples
    --------
    >>> import topicboost
    >>> try:
    ...     topicboost.read("missing.csv")
    ... except topicboost.TopicBoostError as error:
    ...     print("missing.csv" in str(error))
    True
    """


class DataError(TopicBoostError, ValueError):
    """The documents, the labels or a file holding them cannot be used as given."""


class SettingError(TopicBoostError, ValueError):
    """An option or parameter has a value that cannot work."""


class LimitError(TopicBoostError, ValueError):
    """The input is past one of the stated limits."""


class ModelFileError(TopicBoostError, ValueError):
    """The file is not a model that this version can open."""


class OutputError(TopicBoostError):
    """A result cannot be written where it was asked for."""


class ClusterError(TopicBoostError):
    """The cluster cannot be reached or cannot do the job."""


class MissingTextWarning(UserWarning):
    """Some texts were None or NaN, and were read as empty documents."""
