from pathlib import Path

import pytest
from corpus import documents, tagged
from hypothesis import HealthCheck, settings

from topicboost import LDABoostClassifier, TopicBoostClassifier

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def own_cache_folder(monkeypatch, tmp_path_factory):
    """Keep the record of written files out of the user's home."""
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path_factory.getbasetemp() / "cache")


@pytest.fixture(scope="session")
def shared():
    """The public corpora and files, which are not part of the project."""
    if not (SHARED / "corpora").is_dir():
        pytest.skip("needs the public corpora in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def default_model():
    return TopicBoostClassifier().fit(*documents()).model_


@pytest.fixture(scope="session")
def ldaboost_model():
    return LDABoostClassifier().fit(*documents()).model_


@pytest.fixture(scope="session")
def words_model():
    return LDABoostClassifier(topic_model="passthrough").fit(*documents()).model_


@pytest.fixture(scope="session")
def multilabel_model():
    return TopicBoostClassifier().fit(*tagged()).model_


@pytest.fixture(params=["default_model", "ldaboost_model", "words_model", "multilabel_model"])
def any_model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def small_shards(monkeypatch):
    """Make a few hundred documents several parts and several shards."""
    monkeypatch.setattr("topicboost.corpus.corpus.SHARD_DOCUMENTS", 150)
    monkeypatch.setattr("topicboost.corpus.from_python.PART_DOCUMENTS", 20)
