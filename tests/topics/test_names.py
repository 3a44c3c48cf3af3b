"""What may stand in a topic's name."""

from itertools import product

import pytest
from corpus import documents

from topicboost import LDA, find_topics, read
from topicboost.corpus.from_python import corpus_of
from topicboost.topics.function_words import languages_of
from topicboost.topics.phrases import name_of

GERMAN = [
    f"{opening} {subject} {ending}"
    for opening, subject, ending in product(
        ["Ich habe wegen der", "Warum ist denn meine", "Können Sie mir mit dieser"],
        ["Rechnung Mahnung", "Lieferung Sendung", "Anmeldung Kennung", "Zahlung Gebühr", "Retoure Ware"],
        ["schon wieder", "noch immer nicht", "oder auch nicht"],
    )
]
ENGLISH = ["The war was over and the man had no hat", "They would die for it if he were there"] * 20


def words_of(found):
    return {word for topic in found.topics for word in topic.words + topic.name.replace(",", "").split()}


@pytest.mark.parametrize(
    ("texts", "expected"), [(GERMAN, ["de"]), (ENGLISH, ["en"]), (GERMAN + ENGLISH, ["de", "en"])]
)
def test_languages_are_found(texts, expected):
    assert languages_of(corpus_of(texts).parts.only().tokens) == expected


@pytest.mark.parametrize("model", [None, LDA(5)])
def test_german_function_words_name_no_topic(model):
    nouns = "rechnung mahnung lieferung sendung anmeldung kennung zahlung gebühr retoure ware"
    assert words_of(find_topics(GERMAN, model, n_topics=5)) == set(nouns.split())


def test_another_languages_function_word_can_be_a_content_word():
    assert {"war", "hat", "die"} <= words_of(find_topics(ENGLISH, n_topics=2))


@pytest.mark.parametrize("model", [None, LDA(3)])
def test_the_users_stop_words_are_ignored_in_any_case(model):
    texts = documents()[0]
    stopped = {"rose", "oven", "火箭"}
    assert stopped & words_of(find_topics(texts, model, n_topics=3))
    found = find_topics(texts, model, n_topics=3, stop_words=["ROSE", "Oven", "火箭"])
    assert not stopped & words_of(found)
    assert find_topics(["rose oven"], found.model).outliers.all()


def test_a_word_that_keeps_to_a_phrase_is_named_by_it():
    endings = ["crashes", "hangs", "installs", "starts", "builds"]
    texts = [f"{subject} {ending}" for subject in ("visual studio", "excel") for ending in endings] * 2
    names = [topic.name for topic in find_topics(texts, n_topics=2).topics]
    assert {name.split(", ")[0] for name in names} == {"visual studio", "excel"}


def test_a_name_does_not_repeat_a_stem():
    words = ["car", "cars", "engine", "engines", "carpet", "wheel"]
    assert name_of(([word], "") for word in words) == "car, engine, carpet"


@pytest.mark.parametrize("model", [None, LDA(2)])
def test_a_word_of_one_document_is_never_saved(model, tmp_path):
    texts = ["refund for zebediah zebediah zebediah", "refund today", "parcel lost", "parcel late"]
    find_topics(texts, model, n_topics=2).model.save(tmp_path / "topics")
    saved = (tmp_path / "topics").read_bytes()
    assert b"refund" in saved and b"zebediah" not in saved


@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("thai_topics", {"พัสดุ", "บัตรเครดิต"}, {"ด้วย", "ไม่", "ขอบคุณ"}),
        ("japanese_topics", {"請求書", "暗証番号"}, {"ます", "ください", "って"}),
        ("russian_topics", {"пароль", "курьер"}, {"если", "это", "можно", "могли"}),
        ("html_cells", {"parcel", "password"}, {"div", "style", "font", "nbsp"}),
    ],
)
def test_names_in_other_scripts_and_markup(shared, name, wanted, unwanted):
    words = words_of(find_topics(read(shared / "inputs" / "words" / f"{name}.csv").texts, n_topics=3))
    assert wanted <= words and not unwanted & words
