import numpy as np
import pytest
from corpus import THEMES, documents, tagged
from encoders import HashingEncoder

from topicboost import TopicBoostClassifier, load
from topicboost.errors import SettingError
from topicboost.model.contents import to_bytes

FEW = ["rose tulip", "compost rose", "oven flour", "butter oven", "orbit comet", "rocket orbit"]
FEW_LABELS = ["garden"] * 2 + ["kitchen"] * 2 + ["space"] * 2
UNSEEN = ["mulch hedge", "ladle broth", "nebula probe"]


class ThemeEncoder(HashingEncoder):
    """Knows which theme each word, and each theme's name, belongs to."""

    def encode(self, texts):
        themes = [[name, *words] for name, words in THEMES.items()]
        counts = [[sum(word in own for word in text.split()) for own in themes] for text in texts]
        return np.hstack([counts, 0.05 * np.array(super().encode(texts))])


def test_the_encoder_knows_words_that_training_lacked():
    fitted = TopicBoostClassifier(pretrained=ThemeEncoder()).fit(FEW, FEW_LABELS)
    assert fitted.predict(UNSEEN).tolist() == list(THEMES)


def test_names_alone_are_enough_for_an_encoder():
    fitted = TopicBoostClassifier(pretrained=ThemeEncoder(), categories=list(THEMES)).fit(documents()[0])
    assert fitted.score(*documents(seed=1)) > 0.95


@pytest.mark.parametrize(
    ("names", "read"), [(["card_lost", "NewOrder", "C04"], {"card lost", "New Order"}), ([1, 2, 3], set())]
)
def test_labels_count_as_examples_where_they_are_words(names, read):
    encoder = HashingEncoder()
    TopicBoostClassifier(pretrained=encoder).fit(FEW, np.repeat(names, 2))
    assert set(encoder.seen) & {"card lost", "New Order", "C04", "1"} == read


def test_each_text_is_encoded_once():
    encoder, (texts, labels) = HashingEncoder(), documents()
    TopicBoostClassifier(pretrained=encoder).fit(texts * 2, labels[:30] + [None] * 210)
    assert len(encoder.seen) == len(set(encoder.seen)) >= len(texts)


def test_an_encoder_that_knows_nothing_gets_little_weight():
    class Noise:
        def encode(self, texts):
            return [np.random.default_rng(list(text.encode())).normal(size=32) for text in texts]

    members = TopicBoostClassifier(pretrained=Noise()).fit(*documents(600, own=0.2)).model_.about["members"]
    assert members["encoder"] + members["encoder discriminant"] < 0.15


@pytest.mark.parametrize("distil", [False, True])
def test_multi_label_data_learns_from_the_encoder(distil):
    texts, labels = tagged()
    classifier = TopicBoostClassifier(pretrained=ThemeEncoder(), distil=distil)
    helped = classifier.fit(texts, labels[:16] + [None] * (len(texts) - 16)).score(*tagged(seed=1))
    assert helped > TopicBoostClassifier().fit(texts[:16], labels[:16]).score(*tagged(seed=1))


def test_a_distilled_model_keeps_what_it_was_taught_and_needs_no_encoder(tmp_path):
    pool = [
        f"the {word} {extra}"
        for words in THEMES.values()
        for word in words
        for extra in ("a", "of", "and", "new")
    ]
    classifier = TopicBoostClassifier(pretrained=ThemeEncoder(), distil=True)
    classifier.fit(FEW + pool, FEW_LABELS + [None] * len(pool)).save(tmp_path / "model")
    model = load(tmp_path / "model")
    assert model.encoder is None
    assert model.predict(UNSEEN).tolist() == list(THEMES)
    assert -1 <= model.about["distillation_cost"] <= 1


def test_the_file_is_the_same_at_any_thread_count():
    texts, labels = documents(600)
    labels[60:] = [None] * 540
    fits = (
        TopicBoostClassifier(pretrained=ThemeEncoder(), n_jobs=n_jobs).fit(texts, labels) for n_jobs in (1, 3)
    )
    assert len({to_bytes(fit.model_) for fit in fits}) == 1


def test_distilling_needs_an_encoder():
    with pytest.raises(SettingError, match="pretrained"):
        TopicBoostClassifier(distil=True).fit(FEW, FEW_LABELS)
