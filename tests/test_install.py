"""Installed outside the checkout, as a user would install it. It fetches packages, so only CI runs it."""

import os
import subprocess

import pytest
from corpus import EXAMPLE, ROOT, read_csv

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="builds and installs the package")


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_trains_predicts_and_reports(origin, tmp_path):
    def call(*command, check=True):
        return subprocess.run(command, cwd=tmp_path, check=check, capture_output=True, encoding="utf-8")

    requirement = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        call("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    call("uv", "venv", "env")
    call("uv", "pip", "install", "--python", "env", requirement)
    command = tmp_path / "env" / "bin" / "topicboost"
    call(command, "train", EXAMPLE, "-o", "model")
    rows = read_csv(call(command, "predict", "model", EXAMPLE).stdout)
    assert all(row["predicted"] == row["label"] for row in rows if row["label"])
    call(command, "report", "model", EXAMPLE, "-o", "report.html")
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ".[serve]" in call(command, "serve", "model", check=False).stderr
    assert (
        ".[cluster]" in call(command, "predict", "model", EXAMPLE, "--cluster", "local", check=False).stderr
    )
