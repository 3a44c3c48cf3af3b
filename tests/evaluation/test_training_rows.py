import numpy as np
import pytest
from corpus import documents
from hypothesis import given
from hypothesis import strategies as st

from topicboost import TopicBoostClassifier, evaluate, load
from topicboost.evaluation.tester import Tester as Scorekeeper
from topicboost.evaluation.tester import describe_overlap, probabilities_and_keys
from topicboost.model.seen import SeenTexts
from topicboost.model.text_keys import text_keys
from topicboost.text.documents import as_documents
from topicboost.text.tokenizer import Tokenizer

TRAINED, TRAINED_LABELS = documents()
NEW, NEW_LABELS = documents(300, seed=1, own=0.1)


def keys_of(*texts, tokenizer=None):
    return text_keys((tokenizer or Tokenizer()).tokenize(as_documents(list(texts)))).tolist()


def test_training_rows_are_left_out_of_the_scores(default_model, tmp_path):
    default_model.save(tmp_path / "model")
    mixed = evaluate(load(tmp_path / "model"), TRAINED + NEW, TRAINED_LABELS + NEW_LABELS)
    assert (mixed.documents, mixed.training_documents, mixed.on_training_data) == (300, 120, False)
    assert mixed.accuracy == np.mean(default_model.predict(NEW) == np.array(NEW_LABELS, object)) < 1
    assert "120" in describe_overlap(mixed)[0]


@pytest.mark.parametrize("name", ["default_model", "ldaboost_model"])
def test_training_rows_alone_are_scored_and_named_for_what_they_are(name, request):
    scores = evaluate(request.getfixturevalue(name), TRAINED, TRAINED_LABELS)
    assert (scores.documents, scores.on_training_data) == (120, True)
    assert "training documents" in repr(scores)


def test_unlabelled_rows_are_not_training_rows():
    classifier = TopicBoostClassifier().fit(TRAINED + NEW, TRAINED_LABELS + [None] * 300)
    assert evaluate(classifier, NEW, NEW_LABELS).training_documents == 0


def test_keys_stay_as_saved_models_hold_them():
    assert keys_of("Where is my parcel?", "我的包裹在哪里") == [10021763155231662078, 15385100844370021554]


def test_a_key_gives_no_identifier_away():
    template = "Please close account {} and write to {}."
    fillings = [("48213377", "ann@example.org"), ("00000000", "bo.li@mail.org"), ("4821 3377", "c@d.org")]
    assert len(set(keys_of(*(template.format(*filling) for filling in fillings)))) == 1
    assert len(set(keys_of("error 404", "error 500", "Order 1234567 sent", "Order 1234567 lost"))) == 4


def test_a_key_does_not_depend_on_the_tokenizer_of_a_corpus():
    texts = [f"{text} from user{row}@example.org, code 1234567" for row, text in enumerate(TRAINED)]
    tokenizer = TopicBoostClassifier().fit(texts, TRAINED_LABELS).model_.tokenizer
    assert tokenizer.lexicon.counts
    assert keys_of(*texts, tokenizer=tokenizer) == keys_of(*texts)


@given(st.integers(0, 500), st.none() | st.integers(0, 1_000))
def test_seen_texts_survive_a_file_and_keep_to_their_budget(count, max_bytes):
    keys = np.random.default_rng(count).integers(1, 2**64, count + 1_000, np.uint64)
    stored = SeenTexts.of(keys[:count], max_bytes).pack()
    seen = SeenTexts.unpack(stored)
    assert stored.arrays["seen_gaps"].nbytes == 4 * min(count, count if max_bytes is None else max_bytes // 4)
    assert (seen.contains(keys) == seen.covers(keys) & (np.arange(len(keys)) < count)).all()


def test_a_model_that_remembers_a_sample_scores_only_rows_that_are_surely_new(default_model):
    seen = SeenTexts.of(np.array(keys_of(*TRAINED), np.uint64), max_bytes=160)

    def scores(texts, labels):
        tester = Scorekeeper(default_model.labels, seen)
        probabilities, keys = probabilities_and_keys(default_model, as_documents(texts))
        tester.add(probabilities, [(label,) for label in labels], keys)
        return tester.result()

    assert scores(NEW, NEW_LABELS).documents == 300
    mixed = scores(TRAINED + NEW, TRAINED_LABELS + NEW_LABELS)
    assert mixed.documents == seen.covers(np.array(keys_of(*NEW), np.uint64)).sum() > 50
    assert mixed.documents + mixed.training_documents + mixed.unchecked_documents == 420
    assert scores(TRAINED, TRAINED_LABELS).on_training_data


def test_a_small_model_still_recognises_its_training_rows(tmp_path):
    texts, labels = documents(1_500)
    classifier = TopicBoostClassifier(max_size=12_000).fit(texts, labels)
    classifier.save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size <= 12_000
    assert evaluate(classifier, texts, labels).on_training_data


def test_an_empty_row_of_the_training_file_is_not_taken_for_a_new_one():
    texts, labels = documents()
    texts[0] = ""
    scores = evaluate(TopicBoostClassifier().fit(texts, labels), texts, labels)
    assert scores.on_training_data
