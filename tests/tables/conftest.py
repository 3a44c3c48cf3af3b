import csv
import io
from types import SimpleNamespace

import pytest

from topicboost.tables import InputOptions

TICKETS = [
    ("I was charged twice, please refund me", "billing"),
    ("The parcel never arrived at Müller Street", "delivery"),
    ('The invoice says "paid" but the café card was not billed', "billing"),
    ("Where is my order? It’s a week late", "delivery"),
    ("Send a receipt for March; my manager needs it", "billing"),
    ("The courier left the box in the rain", "delivery"),
]


@pytest.fixture
def tickets():
    return list(TICKETS)


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or rows of cells to a file, and give its path."""

    def save(content, name="data.csv", encoding="utf-8", **dialect):
        if isinstance(content, list):
            buffer = io.StringIO()
            csv.writer(buffer, **dialect).writerows(content)
            content = buffer.getvalue()
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def load():
    """Read a whole source into lists."""

    def load(path, labels="required", trained=None, known_labels=(), extra=(), **options):
        source = InputOptions(**options).open(
            path, labels, trained=trained, known_labels=known_labels, extra=extra
        )
        batches = list(source.batches())
        texts = [text for batch in batches for text in batch.fields["text"]]
        found = [row for batch in batches for row in batch.label_rows]
        return SimpleNamespace(
            source=source,
            columns=source.columns,
            texts=texts,
            labels=found,
            pairs=[(text, "+".join(row or ())) for text, row in zip(texts, found, strict=True)],
            rows=[row for batch in batches for row in batch.rows],
            notes=" ".join(source.notes()),
        )

    return load
