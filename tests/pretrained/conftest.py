import pytest
from encoders import write_checkpoint

from topicboost.pretrained import open_encoder


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    """Keep the graphs of made-up encoders out of the user's cache."""
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


@pytest.fixture
def folder(tmp_path):
    return write_checkpoint(tmp_path / "tiny")


@pytest.fixture
def encoder(folder):
    return open_encoder(folder)
