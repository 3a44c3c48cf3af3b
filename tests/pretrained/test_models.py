"""A model with an encoder, assembled by hand so that these tests do not depend on the ensemble."""

import json
from dataclasses import replace

import numpy as np
import pytest
from corpus import documents
from encoders import WORDS, HashingEncoder, write_checkpoint
from hypothesis import given, settings
from hypothesis import strategies as st

from topicboost import load
from topicboost.errors import ModelFileError, SettingError
from topicboost.model.contents import pack, to_bytes
from topicboost.model.encoder_scorer import EncoderScorer
from topicboost.model.file import seal
from topicboost.pretrained import open_encoder
from topicboost.pretrained.defaults import ENGLISH

TEXTS, LABELS = documents()
ANY_TEXT = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=20).map(" ".join)


def with_encoder(model, choice):
    encoder = open_encoder(choice)
    truth = np.array(LABELS)[:, None] == model.classes_
    weights = np.linalg.lstsq(encoder.encode(TEXTS), truth - 1 / 3, rcond=0.01)[0].astype(np.float32)
    return replace(model, scorers=(EncoderScorer(encoder, weights),), encoder=encoder, familiarity=None)


@pytest.fixture(params=["mean", "cls", "object"])
def choice(request, tmp_path):
    if request.param == "object":
        return HashingEncoder()
    return write_checkpoint(tmp_path / "tiny", pooling=request.param)


def test_scores_are_the_product_and_the_same_alone(default_model, choice):
    model = with_encoder(default_model, choice)
    exact = model.encoder.encode(TEXTS) @ model.scorers[0].weights + model.bias
    assert model._scores(TEXTS)[0] == pytest.approx(exact, abs=1e-4)
    assert (model.predict_proba(TEXTS)[:9] == np.vstack([model.predict_proba([t]) for t in TEXTS[:9]])).all()
    assert [answer.known for answer in model.answer(["", "?!", "unheard"])] == [False, False, True]
    assert model.answer([]) == []


@settings(max_examples=15)
@given(ANY_TEXT, st.sampled_from([1, 60]))
def test_the_words_add_up_to_the_score(default_model, choice, text, repeats):
    found = with_encoder(default_model, choice).explain({"title": "A comet", "text": text * repeats})
    for evidence in (found.words, found.topics):
        assert found.baseline + sum(item.weight for item in evidence) == pytest.approx(found.score, abs=1e-4)


def test_any_object_has_its_telling_word_named(default_model):
    found = with_encoder(default_model, HashingEncoder()).explain("the rocket again", "space")
    assert found.words[0].name == "rocket"


def test_the_file_needs_the_same_encoder_named_again(default_model, choice, tmp_path):
    model = with_encoder(default_model, choice)
    model.save(path := tmp_path / "model")
    loaded = load(path, pretrained=choice)
    assert (loaded.predict_proba(TEXTS) == model.predict_proba(TEXTS)).all()
    assert to_bytes(loaded) == path.read_bytes()
    assert str(tmp_path).encode() not in path.read_bytes()
    for unnamed in (None, "auto"):
        with pytest.raises(SettingError, match="pretrained="):
            load(path, unnamed)
    for other in (HashingEncoder(seed=1), write_checkpoint(tmp_path / "other" / "tiny", seed=1)):
        with pytest.raises(SettingError, match="was trained with"):
            load(path, other)


def test_a_name_in_the_file_is_never_opened(default_model, folder, tmp_path, monkeypatch):
    arrays = pack(with_encoder(default_model, folder))
    monkeypatch.setattr("topicboost.pretrained.named.NamedEncoder.open", lambda self: pytest.fail("opened"))
    facts = json.loads(arrays["json"].tobytes())
    for name in (str(folder), "someone/else", ENGLISH.name):
        facts["encoder"]["name"] = name
        arrays["json"] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
        (tmp_path / "model").write_bytes(seal(arrays))
        with pytest.raises(SettingError, match="If you trust"):
            load(tmp_path / "model")


def test_weights_that_do_not_fit_the_encoder_are_refused(default_model, folder, tmp_path):
    arrays = pack(with_encoder(default_model, folder))
    (tmp_path / "model").write_bytes(seal(arrays | {"encoder_weights": arrays["encoder_weights"][1:]}))
    with pytest.raises(ModelFileError, match="encoder_weights"):
        load(tmp_path / "model", folder)
