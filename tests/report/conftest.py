import re

import numpy as np
import pytest
from corpus import EXAMPLE

from topicboost import TopicBoostClassifier, read, write_report


@pytest.fixture(scope="package")
def example():
    return EXAMPLE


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


@pytest.fixture(scope="package")
def many_labels():
    """A model of 150 labels, long ones that begin alike and Chinese ones, and test documents.

    Each label has a test document of the next one's words, and the last two have many of each other's.
    """
    names = [f"customer_service.billing.dispute_{number}" for number in range(148)] + ["退货退款", "退货运费"]
    random = np.random.default_rng(0)

    def word(number):
        return "".join("bcdfghklmn"[int(digit)] + "a" for digit in f"{number:03}")

    def text(label):
        own, shared = 3 * label + random.integers(3, size=3), random.integers(900, 940, size=3)
        return " ".join(map(word, [*own, *shared]))

    train = list(range(150)) * 6
    model = TopicBoostClassifier().fit(list(map(text, train)), [names[label] for label in train]).model_
    pairs = [(label, label) for label in range(150)] * 2 + [
        (label, (label + 1) % 150) for label in range(150)
    ]
    pairs += [(148, 149)] * 5 + [(149, 148)] * 6
    return model, [text(written) for _, written in pairs], [names[true] for true, _ in pairs]


@pytest.fixture
def html_of(tmp_path):
    """`write_report` that returns the page, in which every link must lead somewhere."""

    def written(*arguments, **options):
        write_report(*arguments, path=tmp_path / "report.html", **options)
        html = (tmp_path / "report.html").read_text("utf-8")
        assert set(re.findall('href="#([^"]+)"', html)) <= {"closed", *re.findall(' id="([^"]+)"', html)}
        return html

    return written
