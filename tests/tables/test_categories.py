import json

import openpyxl
import pytest

from topicboost.errors import DataError
from topicboost.tables import read_categories

WANTED = {"billing": ["invoice", "charged twice"], "late delivery": ["parcel"], "login": []}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'name,keywords\nbilling,"invoice, charged twice"\nlate delivery,parcel\nlogin,\n'),
        ("a.csv", "Keywords;Category\ninvoice, charged twice;billing\nparcel;late delivery\n;login\n"),
        ("a.csv", "id,label,keywords\n1,billing,invoice|charged twice\n2,late delivery,parcel\n3,login,\n"),
        ("a.csv", "Queue,Keywords\nbilling,invoice\nlate delivery,parcel\nBilling,charged twice\nlogin\n"),
        ("a.csv", "billing,invoice; charged twice\nlate delivery,parcel\nlogin\n"),
        ("a.csv", "billing,invoice,charged twice\nlate delivery,parcel\nlogin\n"),
        ("a.tsv", "billing\tinvoice, charged twice\r\nlate delivery\tparcel\r\n\r\nlogin\r\n"),
        ("a.txt", "- billing: invoice, charged twice\n- late delivery: parcel\n- login\n"),
        ("a.txt", "# Ours: May\n```\nbilling,invoice,charged twice\nlate delivery,parcel\t\nlogin,\n```\n"),
        ("a.json", json.dumps(WANTED)),
        ("a.json", json.dumps([{"name": name, "keywords": words} for name, words in WANTED.items()])),
    ],
)
def test_names_with_keywords(save, name, content):
    assert read_categories(save(content, name)) == WANTED


@pytest.mark.parametrize("header", ["", "Category\n"])
def test_names_alone(save, header):
    names = ["sentiment", "Food, drink", "login"]
    assert read_categories(save(header + "\n".join(names), "a.txt")) == {name: [] for name in names}


def test_a_description_stays_whole(tmp_path):
    book, description = openpyxl.Workbook(), "Questions about a charge on the bill, or a refund"
    for row in [["Our categories"], ["Category", "Description"], ["billing", description], [7, None]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_categories(tmp_path / "a.xlsx") == {"billing": [description], "7": []}


@pytest.mark.parametrize(("content", "message"), [("", "no categories"), ("a,b\n,c\n", "no category beside")])
def test_refusals(save, content, message):
    with pytest.raises(DataError, match=message):
        read_categories(save(content))
