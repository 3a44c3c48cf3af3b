import gzip
import os
import pickle
import sys
import threading
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicboost.tables import InputOptions, label_key, merge_spellings, read


@pytest.fixture
def pipe(monkeypatch):
    """The writing end of standard input."""
    reading, writing = os.pipe()
    with open(reading) as stdin, open(writing, "wb", buffering=0) as writer:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdin", stdin)
        yield writer
        writer.close()


@given(st.lists(st.integers(1, 30), min_size=1, max_size=40), st.integers(1, 80), st.integers(1, 9))
def test_a_batch_ends_as_soon_as_it_is_full(save, lengths, characters, rows):
    source = InputOptions().open(save("\n".join("x" * n for n in lengths), "data.txt"), labels="none")
    batches = [list(map(len, batch.fields["text"])) for batch in source.batches(characters, rows)]
    assert [n for batch in batches for n in batch] == lengths
    assert all(sum(batch[:-1]) < characters and len(batch) <= rows for batch in batches)
    assert all(sum(batch) >= characters or len(batch) == rows for batch in batches[:-1])


def test_rows_that_straddle_blocks(save, load):
    rows = [(f"é{n}\r\nsecond, line\n" * (n % 50), "ab"[n % 2]) for n in range(12_000)]
    assert load(save([("text", "label"), *rows])).pairs == rows


def test_a_batch_pickles(save, tickets):
    batch = next(InputOptions().open(save([("text", "label"), *tickets]), labels="required").batches())
    assert pickle.loads(pickle.dumps(batch)) == batch


@pytest.mark.parametrize(
    ("first", "second"),
    [(b"one, two\n", b"three\n"), (b'{"text": "one, two"}\n', b'{"text": "three"}\n'),
     (b'id,text\n1,"one, two"\n', b"2,three\n")],
)  # fmt: skip
def test_a_live_pipe_is_answered_as_lines_arrive(pipe, first, second):
    pipe.write(first)
    batches = InputOptions().open("-", labels="none").batches()
    assert next(batches).fields["text"] == ["one, two"]
    pipe.write(second)
    assert next(batches).fields["text"] == ["three"]
    pipe.close()
    assert list(batches) == []


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_piped_file_reads_like_the_file(pipe, save, load, tickets, pack):
    content = pack(save(tickets * 20_000, delimiter=";").read_bytes())

    def send():
        with pipe:
            pipe.write(content)

    threading.Thread(target=send).start()
    assert load("-").pairs == tickets * 20_000


def test_read_joins_files_and_merges_spellings(save):
    first = save(
        [("title", "body", "label"), ("T", "one", "Sports"), ("U", "two", "sports "), ("V", "3", "Sports")]
    )
    documents = read(first, save("four\n", "more.txt"))
    assert documents.texts == {"title": ["T", "U", "V", ""], "text": ["one", "two", "3", "four"]}
    assert documents.labels == ["Sports", "Sports", "Sports", None]
    assert "'sports' into the label 'Sports'" in documents.notes[-1]


def test_read_gives_lists_for_several_labels(save):
    documents = read(
        save([("a", "b"), ("one", '["x", "y"]'), ("two", "x"), ("three", "")]), text=1, label="b"
    )
    assert (documents.texts, documents.labels) == (["one", "two", "three"], [["x", "y"], ["x"], None])


def test_spellings_that_are_one_label():
    assert label_key(" Ｃafe\u0301  Bar") == label_key("CAFÉ\xa0bar")
    assert label_key("Billing.") == label_key("billing") != label_key(".") != ""
    assert label_key("1.0") == label_key("1") != label_key("01")


@given(st.dictionaries(st.text("aAéÉ ß", min_size=1, max_size=3), st.integers(1, 3)))
def test_merging_ignores_order_and_keeps_meaning(counts):
    merged = merge_spellings(Counter(counts))
    assert merged == merge_spellings(Counter(dict(reversed(counts.items()))))
    assert all(label_key(found) == label_key(kept) for found, kept in merged.items())
    assert len(set(merged.values())) == len(set(map(label_key, counts)))
