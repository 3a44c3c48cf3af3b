import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicboost.text.documents import as_documents
from topicboost.text.levels import QUARTERS, ZONES, slots
from topicboost.text.lexicon import Lexicon
from topicboost.text.markup import markup_as_spaces
from topicboost.text.tokenizer import Tokenizer, cut_runs
from topicboost.text.tokens import Tokens


def words(text, tokenizer=None):
    tokenizer = tokenizer or Tokenizer.learn(as_documents([text, text]))
    tokens = tokenizer.tokenize(as_documents([text]))
    return tokens.words.take(tokens.ids).spellings()


def keys(text):
    tokens = Tokenizer().tokenize(as_documents([text]))
    return tokens.words.keys[tokens.ids].tolist()


def spanned(text):
    return [text[start:end] for start, end in Tokenizer().spans(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我爱猫", "我 爱 猫"),
        ("用WiFi下载电影。", "用 wifi 下载 电影 。"),
        ("हिन्दी समाचार", "हिन्दी समाचार"),
        ("ขนส่งทำพัสดุหาย", "ขนส่ง ทำ พัสดุ หาย"),
        ("請求書の金額とパスワード", "請求書 の 金額 と パスワード"),
        ("한국어 뉴스", "한국어 뉴스"),
        ("ask j.doe+x@help.example, or @desk", "ask j.doe+x@ help example , or @desk"),
        ("50% off, only $5!", "50 % off , only $ 5 !"),
        ("We won't touch the cat's l'herbe", "we won't touch the cat s l herbe"),
        ("hy\xadphen Brand™ 😀", "hyphen brand tm 😀"),
        ("a\ud800b \x00", "a b"),
        ("C, C++11 or C#? a+b issue#12", "c , c++ 11 or c# ? a + b issue # 12"),
        ("“Wait…” ---------- >> e-mail", '" wait ... " --- >> e mail'),
        ("ёлка λόγος أحمد", "ёлка λόγος أحمد"),
    ],
)
def test_scripts(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ภาษาไทย", "ภา าษ ษา าไ ไท ทย"),
        ("コンピューターをつかう", "コンピューター をつ つか かう"),
        ("desk@help.example", "desk @help example"),
        ('"C++", <b>50%</b> &amp; hòa!', "c b 50 % b amp hòa !"),
        ("x" * 100, "x" * 100),
    ],
)
def test_version_1_keeps_its_tokens(text, expected):
    assert words(text, Tokenizer(version=1)) == expected.split()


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
        ("ЕЩЁ еще\u0308", "еще еще"),
        ("إِلَى آخر", "الي اخر"),
        ("hòa thúy khỏe", "hoà thuý khoẻ"),
        ("«٤٢» – ok", '"42" - ok'),
    ],
)
def test_forms_of_one_word_are_one_token(typed, plain):
    assert keys(typed) == keys(plain)


def test_punctuation_only_separates_in_a_long_field():
    assert words("one, two! " * 60) == ["one", "two", "!"] * 60


def test_signs_are_told_from_words():
    tokens = Tokenizer().tokenize(as_documents(['" ! word c++ 😀 $ @desk']))
    assert tokens.words.is_punctuation().tolist() == [True, True, False, False, False, False, False]
    assert tokens.opening_ends(2).tolist() == [3]


@pytest.mark.parametrize("letter", ["x", "ก", "ア", "x\u0301"])
def test_a_word_has_a_longest_length(letter):
    assert max(map(len, words(letter * 5000, Tokenizer()))) <= 64


def test_characters_newer_than_python_are_read():
    assert words("a\U0001fae8b \U00010d50") == ["a", "\U0001fae8", "b", "\U00010d50"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<div style="color: red">My <b>p</b>arcel</div><p>Hi&nbsp;there</p>', "my parcel hi there"),
        ("<style>p {top: 0}</style><!-- x -->one<BR/>two<o:p></o:p>", "one two"),
        ("<p>List<T> if a<b and c>d</p>", "list < t > if a < b and c > d"),
        ("Why is my <div> empty", "why is my < div > empty"),
        ("<p>&lt;div&gt; caf&#233; &amp;amp; R&D;</p>", "< div > café & r & d ;"),
    ],
)
def test_markup_is_not_text(text, expected):
    assert words(text) == expected.split()


def test_spans_point_into_the_text_with_its_markup():
    assert spanned("<p>Un caf&eacute;</p><p>еще\u0308 C#</p>") == ["Un", "caf&eacute;", "еще\u0308", "C#"]


def test_markup_can_become_spaces_in_place():
    assert markup_as_spaces("<p>a&amp;b</p>") == "\n\n a&    b\n\n  "


def test_a_lexicon_holds_no_word_of_one_document():
    tokenizer = Tokenizer.learn(as_documents(["诸葛亮要退款，诸葛亮", "我们要退款"]))
    assert set(tokenizer.lexicon.counts) == {"要", "退款"}


AWKWARD = st.lists(st.sampled_from([*"ab1 '.@+#กั猫か\u0301\n", "<br>", "&amp;", "</b>"]), max_size=14).map(
    "".join
)


@given(st.lists(AWKWARD, min_size=1, max_size=6))
def test_cutting_runs_later_gives_the_same_tokens(texts):
    tokenizer = Tokenizer(Lexicon({"猫猫": 5, "กัก": 3, "猫か": 2}))
    documents = as_documents({"title": texts, "text": texts[::-1]})
    direct, later = tokenizer.tokenize(documents), tokenizer.segment(cut_runs(documents))
    assert direct.fingerprints().tolist() == later.fingerprints().tolist()
    assert direct.marks.tolist() == later.marks.tolist()


@given(AWKWARD)
def test_tokens_do_not_overlap(text):
    spans = Tokenizer().spans(text)
    assert len(spans) == len(keys(text)) and (np.diff(spans.ravel()) >= 0).all()


def test_accents_are_kept():
    assert words("café") != words("cafe")


@given(st.text(max_size=30), st.sampled_from(["NFC", "NFD"]))
def test_canonical_forms_give_the_same_tokens(text, form):
    assert keys(unicodedata.normalize(form, text)) == keys(text)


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
