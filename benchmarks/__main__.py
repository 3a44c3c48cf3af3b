"""Measure topicboost beside its peers, and print the tables of the docs.

A section is any module here with a function `run(corpora)` that returns Markdown. Its `NEEDS`, if it has one,
names the corpora that it cannot do without.
"""

import argparse
import importlib
import re
import sys
import time
import traceback
from pathlib import Path

from benchmarks.corpora import names
from benchmarks.tables import DOCS, SETTINGS

ALIASES = {"papers": ["ldaboost_paper", "ldaboost_steps", "svdlda_paper"]}


def sections() -> list[str]:
    """Found without importing them, as each imports its own peers."""
    files = sorted(Path(__file__).parent.glob("*.py"))
    return [file.stem for file in files if "\ndef run(" in file.read_text(encoding="utf-8")]


def main() -> None:
    known = sections()
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of NAME/train.jsonl.gz and NAME/test.jsonl.gz")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join([*known, *ALIASES])}; by default all")
    parser.add_argument("--update-docs", action="store_true", help="write the tables and plots into docs/")
    arguments = parser.parse_args()
    wanted = [section for name in arguments.sections for section in ALIASES.get(name, [name])] or known
    if unknown := set(wanted) - set(known):
        parser.error(f"no such section: {', '.join(unknown)}")
    corpora = arguments.corpora
    if not names(corpora):
        corpora /= "corpora"
    if not names(corpora):
        parser.error(f"{arguments.corpora} holds no NAME/train.jsonl.gz")
    SETTINGS["draw"] = arguments.update_docs
    failed = []
    for section in wanted:
        try:
            run_section(section, corpora, arguments.update_docs)
        except Exception:  # One missing peer should not cost the rest of a long run.
            traceback.print_exc()
            failed.append(section)
    if failed:
        sys.exit(f"These sections failed: {', '.join(failed)}")


def run_section(section: str, corpora: Path, write: bool) -> None:
    print(f"## {section}\n", flush=True)
    started = time.perf_counter()
    module = importlib.import_module(f"benchmarks.{section}")
    if missing := set(getattr(module, "NEEDS", ())) - set(names(corpora)):
        print(f"Skipped: it needs the corpora {', '.join(sorted(missing))}.\n")
        return
    tables = module.run(corpora)
    print(f"{tables}\n\nThis section took {time.perf_counter() - started:.0f} s.\n", flush=True)
    if write:
        update_docs(section, tables)


def update_docs(section: str, tables: str) -> None:
    """Replace what stands between the section's two markers, on whichever page has them."""
    start, end = f"<!-- {section} -->", f"<!-- /{section} -->"
    pages = [DOCS.parent / "README.md", *DOCS.rglob("*.md")]
    marked = {page: text for page in pages if start in (text := page.read_text(encoding="utf-8"))}
    if not marked:
        raise LookupError(f"No page has the marker {start}.")
    for page, text in marked.items():
        updated = re.sub(f"{start}.*?{end}", lambda _: f"{start}\n{tables}\n{end}", text, flags=re.DOTALL)
        page.write_text(updated, encoding="utf-8")


if __name__ == "__main__":
    main()
