import numpy as np
import pytest
from corpus import documents
from hypothesis import given
from hypothesis import strategies as st

from topicboost import LDABoostClassifier, TopicBoostClassifier, load
from topicboost.corpus.from_python import corpus_of
from topicboost.text.documents import as_documents
from topicboost.text.tokenizer import Tokenizer

MASKS_ALL = Tokenizer(identifiers=np.empty(0, np.uint64))


def read(texts):
    return [text.strip() for text in corpus_of(texts).parts.only().tokens.spellings()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("order 48213977 late", "order … late"),
        ("call (555) 010-0199 now", "call ( … ) … … now"),
        ("card 4111 1111 1111 1111", "card … … … …"),
        ("mail jo.doe@acme.example or @jodoe", "mail …@ … example or …"),
        ("booking K7X9QZ", "booking …"),
        ("订单１３８００１３８０００", "订 单 …"),
        ("log4net on vs2008 in 2024, 12 times", "log4net on vs2008 in 2024 , 12 times"),
        ("E404 A17 B2000", "e404 a17 b2000"),
    ],
)
def test_rare_identifiers_are_masked(text, expected):
    assert read([text]) == [expected]


def test_an_identifier_that_three_documents_hold_is_a_word():
    texts = ["80070005 11111111 11111111", "80070005 11111111 al@shop.example", "80070005 bo@shop.example"]
    assert read([*texts, "cy@shop.example"])[1] == "80070005 … …@ shop example"


@pytest.mark.parametrize("classifier", [TopicBoostClassifier, LDABoostClassifier])
def test_a_saved_model_cannot_tell_a_training_number_from_another(classifier, tmp_path):
    texts, labels = documents(60)
    texts[:2] = [f"{text} account 73019264 jo@rare.example" for text in texts[:2]]
    classifier().fit(texts, labels).save(tmp_path / "model")
    probes = ["account 73019264 jo@rare.example", "account 55120873 al@other.example"]
    seen, unseen = load(tmp_path / "model").predict_proba(probes)
    assert (seen == unseen).all()
    saved = (tmp_path / "model").read_bytes()
    assert not any(
        key.tobytes() in saved for key in Tokenizer().tokenize(as_documents(["73019264 jo@rare"])).words.keys
    )


PIECES = st.sampled_from(["1234", "5678", "K7X9QZ", "99999", "-", "word", "al@shop", "bo@shop", "@desk"])


@given(st.lists(st.lists(PIECES, max_size=6).map(" ".join), min_size=1, max_size=8))
def test_a_corpus_has_its_tokenizers_tokens_and_can_be_masked_further(texts):
    texts = [*texts, "word"]
    corpus = corpus_of(texts)
    part = corpus.parts.only()
    assert (
        part.fingerprints.tolist() == corpus.tokenizer.tokenize(as_documents(texts)).fingerprints().tolist()
    )
    assert MASKS_ALL.mask(part.tokens).spellings() == MASKS_ALL.tokenize(as_documents(texts)).spellings()
