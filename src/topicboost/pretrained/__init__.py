"""Pretrained sentence encoders, run without PyTorch. Their libraries are imported only when one is opened."""

from topicboost.pretrained.encoder import Encoder
from topicboost.pretrained.opening import check_choice, open_encoder

__all__ = ["Encoder", "check_choice", "open_encoder"]
