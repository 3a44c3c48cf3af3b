import numpy as np
import pytest
from corpus import documents
from hypothesis import given
from hypothesis import strategies as st

from topicboost import TopicBoostClassifier, load
from topicboost.ensemble.ngrams import NgramCounts, Ngrams
from topicboost.model.character_features import Characters
from topicboost.text.characters import spell
from topicboost.text.documents import as_documents
from topicboost.text.tokenizer import Tokenizer

TEXTS = st.lists(st.text("ab c猫犬", max_size=12), min_size=1, max_size=6)


def tokenize(texts):
    return Tokenizer().tokenize(as_documents(texts))


def spelled_ngrams(text):
    line = spell(Characters.of(tokenize([text])).codes)
    runs = (line[start:end] for start in range(len(line)) for end in range(start + 1, len(line) + 1))
    return [run for run in runs if len(run) + sum(letter > "z" for letter in run) <= 4]


def test_spaces_stand_only_between_words_of_spaced_scripts():
    assert spell(Characters.of(tokenize(["Two  words,猫 犬 x"])).codes) == " two words ,猫犬x "


@given(TEXTS, TEXTS)
def test_the_matrix_has_the_inner_products_of_counted_ngrams(training, new):
    held = [set(spelled_ngrams(text)) for text in training]
    known = sorted(set().union(*held))
    idf = 1 + np.log((1 + len(held)) / (1 + np.array([sum(run in own for own in held) for run in known])))
    counts = np.array([[spelled_ngrams(text).count(run) for run in known] for text in new], float)
    expected = counts * np.sqrt(idf) / np.sqrt((counts @ idf).clip(min=1e-9))[:, None]

    matrix = Ngrams.choose(NgramCounts.of(tokenize(training), 10_000)).matrix(tokenize(new)).toarray()
    assert matrix @ matrix.T == pytest.approx(expected @ expected.T, rel=0.01)


@pytest.mark.parametrize(
    ("stems", "endings"),
    [
        (["кот", "дом"], ["а", "у", "ом", "ы", "е"]),
        (["환불", "배송"], ["을", "이", "은", "도", "만"]),
        (["بيت", "قلم"], ["ه", "ها", "ك", "ي", "نا"]),
        (["घर", "फल"], ["ों", "ो", "ी", "ा", "े"]),
    ],
)
def test_an_unseen_form_of_a_short_word_gets_its_label(stems, endings):
    texts = [f"{filler} {stem}{ending}" for stem in stems for ending in endings[1:] for filler in ("my", "a")]
    fitted = TopicBoostClassifier().fit(texts, [0] * 8 + [1] * 8)
    assert fitted.predict([f"my {stem}{endings[0]}" for stem in stems]).tolist() == [0, 1]


def test_long_documents_are_not_charged_for_characters():
    assert "characters" not in TopicBoostClassifier().fit(*documents(length=150)).model_.about["members"]


def test_a_size_budget_prunes_ngrams_too(tmp_path):
    TopicBoostClassifier(max_size="12kB").fit(*documents()).save(path := tmp_path / "model")
    texts, labels = documents(seed=1)
    assert path.stat().st_size <= 12_000
    assert np.mean(load(path).predict(texts) == np.array(labels, object)) > 0.9
