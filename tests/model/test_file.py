import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from corpus import documents
from hypothesis import given, settings
from hypothesis import strategies as st

from topicboost import SVDLDA, LDABoostClassifier, TopicBoostClassifier, TopicBoostError, limits, load
from topicboost.errors import LimitError, ModelFileError, SettingError
from topicboost.model.contents import pack, to_bytes
from topicboost.model.file import FORMAT, is_model, seal

TEXTS = [*documents(6, seed=9)[0], "", "火箭 comets"]
SAVED = Path(__file__).parent / "saved"


def test_a_model_survives_its_file(any_model, tmp_path):
    any_model.save(path := tmp_path / "model")
    loaded = load(path)
    assert is_model(path)
    assert (loaded.predict_proba(TEXTS) == any_model.predict_proba(TEXTS)).all()
    assert loaded.topics == any_model.topics
    assert to_bytes(loaded) == path.read_bytes() == to_bytes(pickle.loads(pickle.dumps(loaded)))


def test_svd_lda_keeps_its_projection(tmp_path):
    classifier = LDABoostClassifier(topic_model=SVDLDA(3, rank=5, max_iter=10)).fit(*documents())
    classifier.save(tmp_path / "model")
    assert (load(tmp_path / "model").predict_proba(TEXTS) == classifier.predict_proba(TEXTS)).all()


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.safetensors")), ids=lambda path: path.stem)
def test_models_of_every_released_format_give_their_old_answers(path, tmp_path):
    answers = json.loads((SAVED / "answers.json").read_text(encoding="utf-8"))
    model, texts, expected = load(path), answers["texts"], answers[path.stem]
    assert model.predict_proba(texts) == pytest.approx(np.array(expected["probabilities"]), abs=1e-5)
    if model.topics:
        assert model.topic_mixes(texts) == pytest.approx(np.array(expected["mixes"]), abs=1e-5)
    model.save(tmp_path / "again")
    assert load(tmp_path / "again").answer(texts, top_k=3) == model.answer(texts, top_k=3)


@pytest.mark.parametrize(
    "names", [["b", "a"], [7, 1, 3], [True, False], ["needs review", "007", "NA"], [0.5, 2.0]]
)
def test_labels_keep_their_type_and_spelling(names, tmp_path):
    texts, themes = documents()
    labels = [names[sorted(set(themes)).index(theme) % len(names)] for theme in themes]
    TopicBoostClassifier().fit(texts, labels).save(tmp_path / "model")
    model = load(tmp_path / "model")
    predicted = model.predict(texts).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in labels]
    assert predicted == model.classes_[model.predict_proba(texts).argmax(axis=1)].tolist()


def test_loading_and_predicting_need_no_scikit_learn(default_model, tmp_path):
    default_model.save(tmp_path / "model")
    script = (
        "import sys, topicboost; model = topicboost.load(sys.argv[1]); model.explain('火箭 orbit');"
        "print(model.predict(['火箭'])[0], {'sklearn', 'rjieba'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, tmp_path / "model"], text=True)
        == "space set()\n"
    )


def test_answering_with_cached_kernels_needs_no_scipy(default_model, tmp_path):
    default_model.save(tmp_path / "model")
    load(tmp_path / "model").answer(["orbit"])
    script = "import sys, topicboost; topicboost.load(sys.argv[1]).answer(['orbit']); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script, tmp_path / "model"], text=True)
    assert "scipy.linalg" not in imported.split()


@pytest.mark.parametrize("content", [b"", b"text,label\n", pickle.dumps([1]), b"\xff" * 64])
def test_other_files_are_refused(content, tmp_path):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(ModelFileError, match="not a topicboost model"):
        load(tmp_path / "model")


def test_missing_newer_and_oversized_files_are_refused(default_model, tmp_path, monkeypatch):
    with pytest.raises(ModelFileError, match="No such file"):
        load(tmp_path / "model")
    (tmp_path / "model").write_bytes(seal(pack(default_model), FORMAT + 1))
    with pytest.raises(ModelFileError, match="Upgrade"):
        load(tmp_path / "model")
    monkeypatch.setattr(limits, "MODEL_BYTES", 100)
    with pytest.raises(LimitError):
        load(tmp_path / "model")


@given(st.data())
def test_a_changed_or_cut_file_is_refused_or_unharmed(default_model, tmp_path, data):
    content = bytearray(to_bytes(default_model))
    place = data.draw(st.integers(0, len(content) - 1))
    content[place] ^= data.draw(st.integers(1, 255))
    (tmp_path / "model").write_bytes(content[: data.draw(st.sampled_from([place, None]))])
    try:
        loaded = load(tmp_path / "model")
    except ModelFileError:
        return
    assert (loaded.predict_proba(TEXTS) == default_model.predict_proba(TEXTS)).all()


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


def altered_json(value, data):
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 5)) == 0:
        return data.draw(JSON)
    key = data.draw(st.sampled_from(sorted(value) if isinstance(value, dict) else range(len(value))))
    value[key] = altered_json(value[key], data)
    return value


def altered_array(array, data):
    random = np.random.default_rng(data.draw(st.integers(0, 99)))
    return data.draw(
        st.sampled_from(
            [
                array[: len(array) // 2],
                array[:0],
                array.T,
                array[..., None],
                np.concatenate([array, array]),
                np.zeros_like(array),
                array.view(np.uint8) if array.flags.c_contiguous else array,
                np.frombuffer(random.bytes(array.nbytes), array.dtype).reshape(array.shape),
                random.permutation(array),
            ]
        )
    )


@settings(max_examples=150)
@given(st.data())
def test_a_forged_file_loads_and_predicts_or_gives_our_error(any_model, tmp_path, data):
    """The checksum is made right again, as a forger would make it."""
    arrays = pack(any_model)
    if data.draw(st.booleans()):
        facts = altered_json(json.loads(arrays["json"].tobytes()), data)
        arrays["json"] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
    else:
        name = data.draw(st.sampled_from(sorted(arrays)))
        arrays[name] = altered_array(arrays[name], data)
    (tmp_path / "model").write_bytes(seal(arrays))
    try:
        model = load(tmp_path / "model")
    except TopicBoostError:
        return
    assert np.isfinite(model.predict_proba(TEXTS)).all()
    assert len(model.answer(TEXTS, top_k=2)) == len(TEXTS)
    assert np.isfinite(model.explain(TEXTS[0]).score)


def test_max_size_bounds_the_file_and_reports_the_cost(tmp_path):
    classifier = TopicBoostClassifier(max_size="12kB").fit(*documents(300))
    classifier.save(tmp_path / "model")
    before, after = classifier.model_.about["shrunk"]["features"]
    assert (tmp_path / "model").stat().st_size <= 12_000
    assert after < before
    assert classifier.score(*documents(seed=1)) > 0.95


@pytest.mark.parametrize("size", ["three", "0MB", -5, "1kB"])
def test_impossible_sizes_are_refused(size):
    with pytest.raises(SettingError):
        TopicBoostClassifier(max_size=size).fit(*documents())
