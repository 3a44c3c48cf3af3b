from collections import Counter

import pytest


@pytest.mark.parametrize(
    ("name", "chosen", "counts"),
    [
        ("sms_spam_kaggle.csv", {}, {"ham": 4825, "spam": 747}),
        ("sms.tsv", {}, {"ham": 4827, "spam": 747}),
        ("imdb_labelled.txt", {}, {"0": 500, "1": 500}),
        ("news_Data_Train.xlsx", {}, {"0": 1686, "1": 2772, "2": 1924, "3": 1246}),
        ("mallet_stackexchange_training.tsv", {}, {"physics": 100, "stats": 100}),
        ("waimai_10k.csv", {}, {"0": 7987, "1": 4000}),
        ("ag_news_test.csv", {"text": ("3",), "title": "2", "label": ("1",)}, dict.fromkeys("1234", 1900)),
    ],
)
def test_label_counts(shared, load, name, chosen, counts):
    assert Counter(label for _, label in load(shared / "files" / name, **chosen).pairs) == counts


@pytest.mark.parametrize(
    ("name", "documents", "labels"),
    [
        ("files/cooking.valid", 3000, 629),
        ("files/sogou_folders", 19, 9),
        ("corpora/reuters90/train.jsonl.gz", 7770, 90),
        ("corpora/thucnews_titles/train.jsonl.gz", 10000, 10),
    ],
)
def test_sizes(shared, load, name, documents, labels):
    found = load(shared / name)
    assert (len(found.texts), len(set().union(*found.labels))) == (documents, labels)


def test_a_damaged_file_in_a_folder_is_named(shared, load):
    folder = shared / "files/sogou_folders"
    assert "gb18030: 18" in load(folder).notes
    assert "C000023/1170.txt" in load(folder, encoding="gb18030").notes
