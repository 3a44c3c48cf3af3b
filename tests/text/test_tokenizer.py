import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicboost.text.documents import as_documents
from topicboost.text.keys import distinct, find_all
from topicboost.text.levels import QUARTERS, ZONES, slots
from topicboost.text.lexicon import Lexicon
from topicboost.text.tally import ONES, tally
from topicboost.text.tokenizer import Tokenizer
from topicboost.text.tokens import Tokens


def words(text, tokenizer=None):
    documents = as_documents([text])
    tokens = (tokenizer or Tokenizer.learn(documents)).tokenize(documents)
    return tokens.words.take(tokens.ids).spellings()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我爱猫", ["我", "爱", "猫"]),
        ("用WiFi下载电影", ["用", "wifi", "下载", "电影"]),
        ("हिन्दी समाचार", ["हिन्दी", "समाचार"]),
        ("ภาษาไทย", ["ภา", "าษ", "ษา", "าไ", "ไท", "ทย"]),
        ("コンピューターをつかう", ["コンピューター", "をつ", "つか", "かう"]),
        ("한국어 뉴스", ["한국어", "뉴스"]),
        ("desk@help.example", ["desk", "@help", "example"]),
        ("50% off, only $5!", ["50", "%", "off", "only", "$", "5", "!"]),
        ("We won't touch the cat's l'herbe", ["we", "won't", "touch", "the", "cat", "s", "l", "herbe"]),
        ("hy\xadphen Brand™ 😀", ["hyphen", "brand", "tm", "😀"]),
        ("a\ud800b \x00", ["a", "b"]),
    ],
)
def test_scripts(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("ＷｉＦｉ", "wifi"),
        ("cafe\u0301", "café"),
        ("don’t", "don't"),
        ("STRAẞE", "strasse"),
        ("ﬁle", "file"),
        ("İSTANBUL", "istanbul"),
        ("vi\xea\u0323t", "việt"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
    ],
)
def test_forms_of_one_word_are_one_token(typed, plain):
    assert words(typed) == words(plain) == [plain]


def test_accents_are_kept():
    assert words("café") != words("cafe")


@given(st.text(max_size=30), st.sampled_from(["NFC", "NFD"]))
def test_canonical_forms_give_the_same_tokens(text, form):
    assert words(unicodedata.normalize(form, text), Tokenizer()) == words(text, Tokenizer())


@given(st.text(st.characters(), max_size=60))
def test_every_token_has_a_span_in_the_text(text):
    spans = Tokenizer().spans(text)
    assert len(spans) == len(words(text, Tokenizer()))
    assert all(0 <= start < end <= len(text) for start, end in spans)


@given(st.lists(st.text(st.sampled_from("ab 'ก猫\u0301\n"), max_size=12), min_size=1, max_size=6))
def test_a_batch_equals_its_documents_alone(texts):
    together = Tokenizer().tokenize(as_documents(texts))
    alone = Tokens.join([Tokenizer().tokenize(as_documents([text])) for text in texts])
    assert together.words.keys[together.ids].tolist() == alone.words.keys[alone.ids].tolist()
    assert together.bounds.tolist() == alone.bounds.tolist()
    assert together.marks.tolist() == alone.marks.tolist()


def test_every_character_can_be_read():
    assert "\u4e00" in words(" ".join(map(chr, range(0x32000))), Tokenizer())


def test_the_longest_expansion_fits():
    assert len(words("\ufdfa" * 500)) == 3 * 500 + 1


def test_segmentation_takes_the_most_probable_path_and_not_the_longest_word():
    tokenizer = Tokenizer(Lexicon({"研究": 50, "研究生": 10, "生命": 40, "命": 1, "起源": 5}))
    assert words("研究生命起源", tokenizer) == ["研究", "生命", "起源"]


def zones(texts):
    return [ZONES[slot // QUARTERS] for slot in slots(Tokenizer().tokenize(as_documents(texts)))]


def test_fields_and_paragraphs_are_zones():
    document = {"text": ["c\r\n\r\nd\nd\n\ne"], "Title": ["a"], "keywords": ["b"]}
    assert zones(document) == [ZONES[place] for place in (0, 1, 2, 3, 3, 4)]


def test_text_without_paragraphs_has_token_ranges():
    assert Counter(zones(["word " * 100])) == {"first paragraph": 30, "middle": 40, "last paragraph": 30}


@given(st.lists(st.integers(0, 2**64 - 1), max_size=200))
def test_keys_are_numbered_as_they_first_appear(keys):
    keys += keys[::2]
    numbers, firsts, table = distinct(np.array(keys, np.uint64), 1)
    order = list(dict.fromkeys(keys))
    assert numbers.tolist() == [order.index(key) for key in keys]
    assert firsts.tolist() == [keys.index(key) for key in order]
    assert find_all(table, np.array([*order, 12345], np.uint64)).tolist()[:-1] == list(range(len(order)))


@given(st.lists(st.lists(st.integers(-1, 400), max_size=150), max_size=5))
def test_tally_agrees_with_a_counter(rows):
    items = np.array([item for row in rows for item in row], np.int32)
    bounds, columns, counts, positions = tally(items, np.cumsum([0, *map(len, rows)]), ONES)
    for row, start, end in zip(rows, bounds, bounds[1:], strict=False):
        expected = Counter(item for item in row if item >= 0)
        assert list(zip(columns[start:end], counts[start:end], strict=True)) == list(expected.items())
        assert positions[start:end].tolist() == [row.index(item) for item in expected]
