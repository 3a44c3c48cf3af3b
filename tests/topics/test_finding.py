import pytest
from corpus import FILLER, THEMES, documents

from topicboost import LSA, PLSA, find_topics

TEXTS, LABELS = documents(300)


@pytest.mark.parametrize("model", [None, PLSA(3), LSA(3)])
def test_topics_have_names_sizes_and_typical_documents(model):
    found = find_topics(TEXTS, model, LABELS)
    assert found.mixes.shape == (300, len(found.topics))
    assert [topic.number for topic in found.topics] == list(range(len(found.topics)))
    largest = found.topics[0]
    assert largest.size == max(topic.size for topic in found.topics)
    assert not {"the", "and", "of", "with"} & set(largest.words)
    assert [TEXTS[document.row] for document in found.typical[0]] == [
        document.text for document in found.typical[0]
    ]


def test_a_models_topics_are_associated_with_its_labels(default_model):
    found = find_topics(TEXTS, default_model)
    assert found.topics == default_model.topics
    themed = [topic for topic in found.topics if topic.words[0] not in FILLER and topic.size > 0.05]
    assert themed
    assert all(topic.words[0] in THEMES[topic.labels[0][0]] for topic in themed)


def test_mail_headers_name_no_topic():
    hosts = ["alphahost", "betahost", "gammahost", "deltahost", "omegahost"]
    mails = [
        f"From: desk@{hosts[row % 5]}.example\n\n{text}\n\nbye"
        for row, text in enumerate(documents(300, length=40)[0])
    ]
    assert not set(hosts) & {word for topic in find_topics(mails).topics for word in topic.words}
