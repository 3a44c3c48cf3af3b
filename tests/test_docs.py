"""The manual's examples run, its links lead somewhere, and every public name is documented."""

import inspect
import os
import re
import shutil
from importlib import import_module

import pytest
from corpus import ROOT

import topicboost

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
# A block after `<!-- not run: REASON -->` is left out; one after `<!-- needs a download -->` runs only in CI.
EXAMPLE = re.compile(r"^(?:<!-- ([^\n]*) -->\n+)?```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PUBLIC = [
    (module, name)
    for module in ("topicboost", "topicboost.server", "topicboost.cluster")
    for name in import_module(module).__all__
]


def name_of(page):
    return str(page.relative_to(ROOT))


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=name_of
)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(encoding="utf-8"), {"__name__": "example"}
    examples = list(EXAMPLE.finditer(text))
    assert len(examples) == text.count("```python"), "an indented example would not be run"
    for example in examples:
        note = example[1] or ""
        if note.startswith("not run: ") or (note == "needs a download" and not os.environ.get("CI")):
            continue
        lines_above = "\n" * text.count("\n", 0, example.start(2))  # A traceback then names the page's line.
        exec(compile(lines_above + example[2], page, "exec"), names)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "examples/README.md"], ids=name_of)
def test_links_and_anchors_lead_somewhere(page):
    broken = []
    for link in re.findall(
        r'(?:\]\(|<img src=")(?!https?://)([^)"\s]+)', re.sub("`[^`\n]*`", "", prose(page))
    ):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@pytest.mark.parametrize(("module", "name"), PUBLIC)
def test_a_public_name_has_a_docstring_with_an_example(module, name):
    docstring = inspect.cleandoc(getattr(import_module(module), name).__doc__ or "")
    assert ">>> " in docstring.partition("Examples\n--------")[2]


def test_the_two_versions_agree():
    assert f'\nversion = "{topicboost.__version__}"' in (ROOT / "pyproject.toml").read_text(encoding="utf-8")
