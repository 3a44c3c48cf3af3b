from pathlib import Path

import pytest

from topicboost import TopicBoostClassifier, read


@pytest.fixture(scope="package")
def example():
    return Path(__file__).parents[2] / "examples" / "tickets.csv"


@pytest.fixture(scope="package")
def tickets(example):
    """The example's texts and labels, of which some are None."""
    documents = read(example)
    return documents.texts["text"], documents.labels


@pytest.fixture(scope="package")
def model(tickets):
    """It has seen under half of the tickets, and so makes mistakes on the rest."""
    texts, labels = tickets
    return TopicBoostClassifier().fit(texts[:60], labels[:60]).model_
