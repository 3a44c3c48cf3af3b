"""What the tests of the labelling page share: a file with known answers, and the running command."""

import re
import subprocess
import sys
from contextlib import contextmanager

import corpus

NAMES = sorted(corpus.THEMES)


def write_csv(path, rows, header=("text",)):
    return corpus.write_csv(path, header, rows)


def read_rows(path):
    return corpus.read_csv(path.read_text("utf-8"))


def unlabelled_file(folder):
    """A CSV file of texts, and the right label for each."""
    texts, labels = corpus.documents()
    return write_csv(folder / "rows.csv", enumerate(texts), ["id", "text"]), list(labels)


@contextmanager
def running(*arguments, command=(sys.executable, "-m", "topicboost"), **options):
    """The address of a running `topicboost label`, and its process."""
    line = [*command, "label", *map(str, arguments)]
    with subprocess.Popen(line, stderr=subprocess.PIPE, encoding="utf-8", **options) as process:
        try:
            said = []
            for text in process.stderr:
                said.append(text)
                if address := re.search(r"http://\S+", text):
                    break
            assert address, "".join(said)
            yield address[0], process
        finally:
            process.kill()
