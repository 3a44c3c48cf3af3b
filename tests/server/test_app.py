import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import Depends, FastAPI, Header, HTTPException
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from topicboost import LDABoostClassifier, TopicBoostClassifier
from topicboost.errors import SettingError
from topicboost.server import answering, create_app


@pytest.fixture(scope="module")
def client(model):
    with TestClient(create_app(model, max_body=200_000, max_texts=300)) as client:
        yield client


def predictions(client, texts, **options):
    response = client.post("/predict", content=json.dumps({"texts": texts, **options}))
    assert response.status_code == 200, response.text
    return response.json()["predictions"]


def plain(answers):
    sent = ("predicted", "confidence", "unfamiliar")
    return [{key: getattr(answer, key) for key in sent} for answer in answers]


@pytest.mark.parametrize("count", [0, 1, 270])
def test_answers_are_the_models(client, model, texts, count):
    assert predictions(client, (texts * 2)[:count]) == plain(model.answer((texts * 2)[:count]))


def test_top_k_and_threshold(client, model):
    (answer,) = model.answer(["the"], top_k=3)
    (found,) = predictions(client, ["the"], top_k=3, threshold=1)
    assert found["predicted"] is None
    assert [(other["predicted"], other["confidence"]) for other in found["top"]] == answer.top


def test_no_known_words_is_marked(client):
    notes = [found.get("note") for found in predictions(client, ["", "qqqq", "my card"])]
    assert notes == ["no known words", "no known words", None]


def test_strings_and_objects_are_answered_as_they_would_be_alone(client, model):
    mixed = [
        "my card",
        {"Subject": "Parcel", "text": "It is late", "id": "7"},
        {"text": "my card"},
        {"subject": None, "text": "忘记密码"},
    ]
    alone = [["my card"], {"subject": ["Parcel"], "text": ["It is late"]}, ["my card"], ["忘记密码"]]
    assert predictions(client, mixed) == plain(model.answer(text)[0] for text in alone)


@given(st.text(st.characters(exclude_categories=())))
def test_any_text(client, model, text):
    text = json.loads(json.dumps(f"my\ud83d card {text}"))  # JSON joins the surrogates that make a pair.
    assert predictions(client, [text]) == plain(model.answer([text]))
    assert client.post("/explain", content=json.dumps({"text": text})).json() == model.explain(text).to_json()


def test_explain_takes_fields_and_labels(client, model):
    text = {"subject": "Refund", "text": "I was charged twice"}
    found = client.post("/explain", json={"text": text, "label": "returns", "against": "billing"}).json()
    assert found == model.explain(text, "returns", "billing").to_json()


@pytest.mark.parametrize(
    ("classifier", "labels"),
    [
        (TopicBoostClassifier(), [["a"], ["a", "b"], ["b"]]),
        (TopicBoostClassifier(), [True, False, False]),
        (LDABoostClassifier(topic_model="passthrough"), [7, 1, 3]),
    ],
)
def test_other_models_and_labels(texts, classifier, labels):
    client = TestClient(create_app(classifier.fit(texts, labels * 45)))
    assert repr(predictions(client, texts)) == repr(plain(classifier.answer(texts)))
    label = classifier.classes_.tolist()[0]
    assert repr(client.post("/explain", json={"text": "card", "label": label}).json()["label"]) == repr(label)


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/predict", b"", 422, "not JSON"),
        ("/predict", b'{"texts": ["a"', 422, "not JSON"),
        ("/predict", b'{"texts": ["caf\xe9"]}', 422, "UTF-8"),
        ("/predict", b"[" * 100_000, 422, "not JSON"),
        ("/predict", b'{"texts": [], "threshold": NaN}', 422, "threshold"),
        ("/predict", ["a"], 422, "JSON object, with the keys texts"),
        ("/predict", {"text": "a"}, 422, "texts: Field required"),
        ("/predict", {"texts": "a"}, 422, "valid list"),
        ("/predict", {"texts": ["a", 5]}, 422, "texts.1: Input should be a string, or an object"),
        ("/predict", {"texts": [{"body": "a"}]}, 422, "need the columns"),
        ("/predict", {"texts": [{"\ud83d" * 9_000: "a"}]}, 422, "need the columns"),
        ("/predict", {"texts": [], "\ud83d": 1}, 422, ""),
        ("/predict", {"texts": [], "topk": 2}, 422, "topk"),
        ("/predict", {"texts": [], "top_k": 0}, 422, "top_k"),
        ("/predict", {"texts": [], "threshold": 90}, 422, "threshold"),
        ("/predict", {"texts": [""] * 301}, 413, "301 texts in one request is over the limit of 300"),
        ("/predict", {"texts": ["a" * 200_000]}, 413, "over the limit of 200,000"),
        ("/explain", {"text": "a" * 100_001}, 413, "characters to explain"),
        ("/explain", {"text": {"subject": "a" * 60_000, "text": "a" * 60_000}}, 413, "characters to explain"),
        ("/explain", {"text": "a", "label": "sport"}, 422, "no label 'sport'"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refusals(client, path, body, status, message):
    response = client.post(path, content=body if isinstance(body, bytes) else json.dumps(body))
    assert response.status_code == status
    assert message in response.json()["detail"] and len(response.json()["detail"]) <= 1_000


def test_a_large_request_holds_up_no_other(client, monkeypatch):
    started, released, predict = threading.Event(), threading.Event(), answering.predict

    def held(model, request):
        if len(request.texts) > 1:
            started.set()
            assert released.wait(30)
        return predict(model, request)

    monkeypatch.setattr(answering, "predict", held)
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(predictions, client, ["my card"] * 300)
        assert started.wait(30)
        assert predictions(client, ["my card"]) and client.get("/health").is_success and not large.done()
        released.set()
        assert len(large.result()) == 300


def test_health_and_description(client, model):
    health = client.get("/health").json()
    assert (health["status"], health["fields"]) == ("ok", ["subject", "text"])
    assert health["labels"] == model.labels.names
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/predict", "/explain", "/health"}
    schema = paths["/predict"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert schema["required"] == ["texts"] and "$defs" not in schema
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


@pytest.mark.parametrize(
    ("path", "body"), [("/predict", {"texts": ["card"]}), ("/explain", {"text": "card"})]
)
def test_an_including_routers_dependencies_apply(model, path, body):
    def signed_in(token: str = Header("")):
        if token != "right":
            raise HTTPException(401)

    outer = FastAPI()
    outer.include_router(create_app(model).router, dependencies=[Depends(signed_in)])
    client = TestClient(outer)
    assert client.post(path, json=body).status_code == 401
    assert client.post(path, json=body, headers={"token": "right"}).status_code == 200
    assert client.post(path, json={}, headers={"token": "right"}).status_code == 422


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "LocalHost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "proxy.example:443", "Origin": "https://proxy.example"}, 200),
        ({"Host": "other.example:8000"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused_on_loopback(model, headers, status):
    # This client calls the application directly and opens no socket.
    client = TestClient(create_app(model, allowed_hosts=["Proxy.example"]), base_url="http://127.0.0.1:8000")
    assert client.get("/health", headers=headers).status_code == status
    assert client.post("/predict", json={"texts": ["card"]}, headers=headers).status_code == status


def test_limits_must_be_positive(model):
    with pytest.raises(SettingError, match="at least 1"):
        create_app(model, max_texts=0)


def test_no_request_waits_for_a_kernel_or_for_scikit_learn(model_file):
    script = """
import sys
from fastapi.testclient import TestClient
from numba.core import event
from topicboost import load
from topicboost.server import create_app

client = TestClient(create_app(load(sys.argv[1])))
with event.install_recorder("numba:compiler_lock") as loading:
    texts = ["my card", {"subject": "忘记密码", "text": "a"}]
    client.post("/predict", json={"texts": texts}).raise_for_status()
    client.post("/explain", json={"text": "my parcel 快递"}).raise_for_status()
print(len(loading.buffer), "sklearn" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script, model_file], text=True) == "0 False\n"
