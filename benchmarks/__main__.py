"""Measure topicboost beside its peers, and print the tables of the docs."""

import argparse
import importlib
import re
from pathlib import Path

from benchmarks.corpora import names
from benchmarks.tables import DOCS, SETTINGS

# Each section, with the corpora that it cannot do without.
SECTIONS = {
    "accuracy": (),
    "other_text": (),
    "few_labels": (),
    "speed": ("20news", "sogou"),
    "lda": ("20news",),
    "loop": ("20news", "ag_news", "sogou"),
    "serving": ("20news",),
    "growth": ("20news",),
    "million": (),
    "ldaboost_paper": ("20news", "sogou"),
    "svdlda_paper": ("20news",),
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of NAME/train.jsonl.gz and NAME/test.jsonl.gz")
    parser.add_argument(
        "sections", nargs="*", help=f"any of {', '.join(SECTIONS)}, or papers; by default all"
    )
    parser.add_argument("--update-docs", action="store_true", help="write the tables and plots into docs/")
    arguments = parser.parse_args()
    wanted = [name for name in SECTIONS if name in arguments.sections or not arguments.sections]
    wanted += ["ldaboost_paper", "svdlda_paper"] * ("papers" in arguments.sections)
    if unknown := set(arguments.sections) - {*SECTIONS, "papers"}:
        parser.error(f"no such section: {', '.join(unknown)}")
    if not names(arguments.corpora):
        parser.error(f"{arguments.corpora} holds no NAME/train.jsonl.gz")
    SETTINGS["draw"] = arguments.update_docs
    for section in wanted:
        print(f"## {section}\n", flush=True)
        if missing := set(SECTIONS[section]) - set(names(arguments.corpora)):
            print(f"Skipped: it needs the corpora {', '.join(sorted(missing))}.\n")
            continue
        tables = importlib.import_module(f"benchmarks.{section}").run(arguments.corpora)
        print(tables, end="\n\n", flush=True)
        if arguments.update_docs:
            update_docs(section, tables)


def update_docs(section: str, tables: str) -> None:
    """Replace what stands between the section's two markers, on whichever page has them."""
    start, end = f"<!-- {section} -->", f"<!-- /{section} -->"
    for page in DOCS.glob("*.md"):
        text = page.read_text(encoding="utf-8")
        if start in text:
            text = re.sub(f"{start}.*{end}", lambda _: f"{start}\n{tables}\n{end}", text, flags=re.DOTALL)
            page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
