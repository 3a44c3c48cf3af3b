"""From unlabelled files to finished ones: the project behind `topicboost label`."""

from topicboost.labelling.project import LabellingProject

__all__ = ["LabellingProject"]
