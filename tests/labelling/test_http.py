import signal
import sys
import time

import httpx
import pytest
from fastapi.testclient import TestClient
from label_server import running, write_csv

from topicboost.labelling.web.access import Access
from topicboost.labelling.web.app import build_app

ANSWER = {"rows": [0], "labels": ["space"]}


@pytest.fixture
def page(project):
    access = Access()
    address = f"http://127.0.0.1:8000/{access.secret}/"
    client = TestClient(build_app(project, access), base_url=address, headers={"X-Tab": "first"})
    client.post("api/claim")
    return client


def test_nothing_is_served_without_the_secret(page, project):
    for path in ("/", "/main.js", "/api/state", "/wrong/api/label", "/%C3%A9/", "/docs", "/openapi.json"):
        for method in ("GET", "POST"):
            reply = page.request(method, f"http://127.0.0.1:8000{path}", json=ANSWER)
            assert reply.status_code == 403 and "whole address" in reply.text
    assert project.status().by_user == 0


@pytest.mark.parametrize("header", [{"Host": "example.test"}, {"Origin": "http://example.test"}])
def test_a_foreign_host_or_origin_is_refused_even_with_the_secret(page, project, header):
    assert page.post("api/label", json=ANSWER, headers=header).status_code == 403
    assert project.status().by_user == 0


def test_the_page_is_confined_to_its_own_files(page):
    reply = page.get("")
    assert reply.headers["content-security-policy"].startswith("default-src 'none'")
    assert reply.headers["referrer-policy"] == "no-referrer"
    assert [page.get(name).status_code for name in ("base.css", "app.py", "..%2Fapp.py")] == [200, 404, 404]


def test_only_the_newest_tab_makes_changes(page, project):
    page.post("api/claim", headers={"X-Tab": "second"})
    assert page.post("api/state", json={}).json()["active"] is False
    assert page.post("api/label", json=ANSWER).status_code == 409
    assert page.post("api/add-file?name=a.csv", content=b"text\nrose\n").status_code == 409
    assert project.status().by_user == 0


def test_an_undo_that_is_sent_twice_undoes_one_step(page, project):
    page.post("api/label", json={"rows": [1], "labels": ["space"]})
    step = page.post("api/label", json=ANSWER).json()["state"]["last_step"]["number"]
    assert [page.post("api/undo", json={"step": step}).status_code for _ in range(2)] == [200, 422]
    assert project.status().by_user == 1


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("label", b"["),
        ("label", b'{"rows": ["0"], "labels": []}'),
        ("label", b'{"rows": [], "labels": ["space"]}'),
        ("add-category", b'{"name": "\\ud800"}'),
        ("search", b'{"query": "", "category": "none", "source": null, "n": 5}'),
        ("add-file?name=../a.csv", b"text\nrose\n"),
        ("add-file?name=a.csv", b""),
    ],
)
def test_a_bad_request_gets_a_sentence(page, path, body):
    reply = page.post(f"api/{path}", content=body)
    assert reply.status_code == 422 and reply.json()["detail"]


def test_the_command_opens_a_browser_once_and_stops_quietly(data, tmp_path, monkeypatch):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])\n")
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    listed = write_csv(
        tmp_path / "names.csv", [["garden", "rose"], ["space", "rocket"]], ["name", "keywords"]
    )
    with running(data, "--categories", listed, "--project", tmp_path / "work") as (address, process):
        assert address.startswith("http://127.0.0.1:")
        deadline = time.monotonic() + 60
        while not (opened.exists() and opened.read_text()) and time.monotonic() < deadline:
            time.sleep(0.05)
        with httpx.Client(trust_env=False, timeout=60) as client:
            assert opened.read_text() != address == str(client.get(opened.read_text()).next_request.url)
            assert client.get(opened.read_text()).status_code == 403
            categories = client.post(f"{address}api/claim").json()["state"]["categories"]
        assert [(own["name"], own["keywords"]) for own in categories] == [
            ("garden", ["rose"]),
            ("space", ["rocket"]),
        ]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0 and process.stderr.read().endswith("Run the same command to go on.\n")
    assert (tmp_path / "work").exists() and not (tmp_path / "work-journal").exists()
