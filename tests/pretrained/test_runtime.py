import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from corpus import documents
from encoders import HEADS, LAYERS, VOCABULARY, HashingEncoder, random_weights, write_checkpoint
from scipy.special import erf, softmax

from topicboost.errors import SettingError
from topicboost.parallel.threads import threads
from topicboost.pretrained import open_encoder
from topicboost.pretrained.named import shared_encoder

TEXTS = [*documents(40)[0], "", " ", "rocket", "half a pair \ud83d", "\0", "[SEP] orbit", "comet " * 500]


def exact_tokens(words):
    """BERT in plain floating point."""
    weights = random_weights(0)
    ids = [VOCABULARY.index(word) for word in ("[CLS]", *words, "[SEP]")]

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalised(x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": np.arange(len(ids)), "token_type": 0}
    x = sum(weights[f"embeddings.{name}_embeddings.weight"][own] for name, own in rows.items())
    x = normalised(x, "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        query, key, value = (
            np.stack(np.hsplit(dense(x, f"{layer}.attention.self.{name}"), HEADS))
            for name in ("query", "key", "value")
        )
        context = np.hstack(softmax(query @ key.mT / np.sqrt(key.shape[2]), axis=2) @ value)
        x = normalised(x + dense(context, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        wide = dense(x, f"{layer}.intermediate.dense")
        x = normalised(
            x + dense(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output"
        )
    return x


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_vectors_match_bert_in_floating_point(tmp_path, pooling):
    tokens = exact_tokens(["the", "rocket", ",", "a", "rose"])
    exact = tokens.mean(axis=0) if pooling == "mean" else tokens[0]
    (vector,) = open_encoder(write_checkpoint(tmp_path, pooling=pooling)).encode(["The rocket, a rose"])
    assert vector == pytest.approx(exact / np.linalg.norm(exact), abs=0.01)


def test_each_word_gets_the_share_of_its_own_tokens(encoder):
    tokens = exact_tokens(["rocket", "x", "##y", "##z", "rose"])
    direction = np.random.default_rng(0).normal(size=tokens.shape[1])
    by_token = tokens @ direction / np.linalg.norm(tokens.sum(axis=0))
    exact = np.add.reduceat(by_token[1:-1], [0, 1, 4]) + (by_token[0] + by_token[-1]) / 3
    shares = encoder.shares("rocket xyz rose", np.array([[0, 6], [7, 10], [11, 15]]), direction)
    assert shares == pytest.approx(exact, abs=0.02)


def test_a_vector_is_the_same_alone_in_a_batch_and_at_any_thread_count(encoder):
    together = encoder.encode(TEXTS)
    assert together.dtype == np.float32
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-6)
    encoder.forget()
    assert (np.vstack([encoder.encode([text]) for text in TEXTS]) == together).all()
    for count in (1, 5):
        encoder.forget()
        with threads(count):
            assert (encoder.encode(TEXTS[::-1])[::-1] == together).all()
    assert encoder.encode([]).shape == (0, together.shape[1])


def test_only_the_opening_of_a_long_document_is_read(encoder):
    first, second = encoder.encode(["rocket " * 130 + "rose", "rocket " * 1_000_000])
    assert (first == second).all()


def test_markup_is_not_read(encoder):
    marked_up, plain = encoder.encode(['<div style="a">the <b>rocket</b></div>', "the rocket"])
    assert (marked_up == plain).all()


def test_a_tokenizer_of_other_weights_is_refused(folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    tokenizer["model"]["vocab"]["extra"] = len(VOCABULARY)
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    with pytest.raises(SettingError, match="does not belong"):
        open_encoder(folder).encode(["extra"])


def test_each_distinct_text_is_encoded_once_within_a_bound_on_memory(monkeypatch):
    encoder = open_encoder(source := HashingEncoder())
    encoder.encode(["a", "b", "a"])
    encoder.encode(["b", "c"])
    assert source.seen == ["a", "b", "c"]
    monkeypatch.setattr("topicboost.pretrained.encoder._REMEMBERED_BYTES", 300)
    assert len(encoder.encode(list("defgh"))) == 5
    encoder.encode(["a", "h"])
    assert source.seen == list("abcdefgha")


def test_a_pickle_opens_the_same_weights_or_none(encoder, folder):
    pickled = pickle.dumps(encoder)
    assert len(pickled) < 1_000
    assert (pickle.loads(pickled).encode(TEXTS) == encoder.encode(TEXTS)).all()
    write_checkpoint(folder, seed=1)
    shared_encoder.cache_clear()
    with pytest.raises(SettingError, match="hash differs"):
        pickle.loads(pickled).encode(TEXTS)


def test_the_prepared_graph_is_reused_unless_damaged_or_stale(encoder, folder, own_cache):
    vectors, (entry,) = encoder.encode(TEXTS), own_cache.glob("*/*")
    sound, written = entry.read_bytes(), entry.stat().st_ino
    shared_encoder.cache_clear()
    assert (open_encoder(folder).encode(TEXTS) == vectors).all()
    assert entry.stat().st_ino == written
    for damaged in (b"", sound[:-2_000] + bytes(1_000) + sound[-1_000:]):
        entry.write_bytes(damaged)
        shared_encoder.cache_clear()
        assert (open_encoder(folder).encode(TEXTS) == vectors).all()
        assert entry.read_bytes() == sound
    assert open_encoder(write_checkpoint(folder, seed=1)).digest != encoder.digest


def test_a_cache_that_cannot_be_written_is_done_without(folder, own_cache):
    own_cache.write_text("a file where the folder should be")
    assert open_encoder(folder).dimensions == 32


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_or_missing_file_is_reported(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:50])
    with pytest.raises(SettingError, match="damaged"):
        open_encoder(folder)
    (folder / name).unlink()
    with pytest.raises(SettingError, match=f"lacks {name}"):
        open_encoder(folder)


@pytest.mark.parametrize("change", [{"model_type": "t5"}, {"hidden_act": "relu"}, {"pooling": "max"}])
def test_what_we_would_run_wrongly_is_refused(tmp_path, change):
    with pytest.raises(SettingError, match="cannot run"):
        open_encoder(write_checkpoint(tmp_path, **change))


@pytest.mark.parametrize("choice", [True, 3, "", b"auto", "./no/such/folder", __file__])
def test_other_choices_are_refused(choice):
    with pytest.raises(SettingError, match="folder"):
        open_encoder(choice)


@pytest.mark.parametrize("returned", [None, [1.0, 2.0], [[1.0]], [[1.0], [np.nan]], [[1], [1, 2]], [[], []]])
def test_an_object_that_returns_no_vectors_is_refused(returned):
    source = HashingEncoder()
    source.encode = lambda texts: returned
    with pytest.raises(SettingError, match="must return"):
        open_encoder(source).encode(["a", "b"])


def test_without_the_extra_the_error_says_what_to_install(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "topicboost.pretrained.transformer", None)
    with pytest.raises(SettingError, match=r"pip install 'topicboost\[pretrained\]'"):
        open_encoder(folder)


def test_the_runtime_is_imported_late_and_with_its_telemetry_off():
    script = """
import os, sys
import topicboost.model.model
assert not {"onnxruntime", "tokenizers", "huggingface_hub"} & set(sys.modules)
class Watch:
    def find_spec(self, name, *rest):
        if name == "onnxruntime":
            sys.exit(print(os.environ.get("ORT_DISABLE_TELEMETRY")))
sys.meta_path.insert(0, Watch())
import topicboost.pretrained.transformer
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1\n"
