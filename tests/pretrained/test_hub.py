import hashlib
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from corpus import EXAMPLE
from huggingface_hub import constants, try_to_load_from_cache

from topicboost import progress, read
from topicboost.errors import SettingError
from topicboost.pretrained import open_encoder
from topicboost.pretrained.defaults import DEFAULTS, ENGLISH, MULTILINGUAL, default_for
from topicboost.pretrained.named import shared_encoder


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """A stand-in for Hugging Face on this machine, which serves the tiny encoder under every name but one."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.path)
            file = folder / self.path.partition("/resolve/")[2].partition("/")[2]
            error = "RepoNotFound" if "/nobody/" in self.path else None if file.is_file() else "EntryNotFound"
            content = b"" if error else file.read_bytes()
            self.send_response(404 if error else 200)
            self.send_header("X-Error-Code", error or "")
            self.send_header("X-Repo-Commit", ENGLISH.revision)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    shared_encoder.cache_clear()
    yield server
    shared_encoder.cache_clear()
    server.shutdown()
    server.server_close()


def test_a_download_shows_progress_and_then_needs_no_network(hub, encoder, monkeypatch, capsys):
    done = {}

    @contextmanager
    def step(description, total=None):
        yield lambda amount: done.update({description: done.get(description, 0) + amount / total})

    monkeypatch.setattr(progress, "step", step)
    assert open_encoder("someone/tiny").digest == encoder.digest
    assert done["Downloading the encoder"] == pytest.approx(1)
    assert "Downloading someone/tiny" in capsys.readouterr().err
    hub.requests.clear()
    shared_encoder.cache_clear()
    assert open_encoder("someone/tiny").name == "someone/tiny"
    assert hub.requests == []


def test_a_default_with_other_weights_is_refused(hub):
    with pytest.raises(SettingError, match="hash differs"):
        open_encoder("auto", ["this is the text"])
    assert any(ENGLISH.revision in path for path in hub.requests)
    assert not any("/main/" in path for path in hub.requests)


def test_failures_say_what_to_do(hub, folder, monkeypatch):
    for name in ("nobody/nothing", "not a name"):
        with pytest.raises(SettingError, match="Check the spelling"):
            open_encoder(name)
    (folder / "model.safetensors").unlink()
    with pytest.raises(SettingError, match=r"lacks one of .*model\.safetensors"):
        open_encoder("someone/tiny")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(SettingError, match="--pretrained FOLDER"):
        open_encoder("someone/other")


@pytest.mark.parametrize(
    "other",
    [
        "Где моя посылка?",
        "我的包裹在哪里",
        "No puedo entrar a mi cuenta",
        "Ich kann mich nicht anmelden",
        "Paket saya belum sampai",
        "Waar is het pakket",
    ],
)
def test_auto_takes_the_english_encoder_only_for_english(other):
    english = [text for text in read(EXAMPLE).texts["text"] if text.isascii()]
    assert default_for([*english, "", other]) == ENGLISH
    assert default_for([other]) == MULTILINGUAL
    assert default_for([*english, *[other] * 20]) == MULTILINGUAL


@pytest.mark.parametrize("default", DEFAULTS, ids=["english", "multilingual"])
def test_the_defaults_download_and_know_meaning(default):
    cached = try_to_load_from_cache(default.name, "model.safetensors", revision=default.revision)
    if not cached and not os.environ.get("CI"):
        pytest.skip("needs a download; set CI=1")
    same = "My package has not arrived" if default is ENGLISH else "Посылка так и не была доставлена"
    encoder = open_encoder("auto", [same])
    assert (encoder.name, encoder.digest) == (default.name, default.digest)
    texts = ["The parcel was never delivered", same, "The soup needs more salt"]
    vectors = encoder.encode(texts)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    encoder.forget()
    assert (encoder.encode(texts[:1]) == vectors[:1]).all()
