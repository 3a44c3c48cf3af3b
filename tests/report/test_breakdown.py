import re
from collections import Counter
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from corpus import documents

from topicboost.cli import run
from topicboost.errors import DataError, SettingError
from topicboost.report.breakdown.peaks import find_peaks

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]


def table(html):
    """Each label's counts: in all, and then in each group."""
    body = html.split('id="breakdown-table"')[1].split("</tbody>")[0]
    rows = re.findall(r'scope="row"><bdi>(.*?)</bdi>(.*?)</tr>', body, re.DOTALL)
    return {name: list(map(int, re.findall(r'data-value="(\d+)"', cells))) for name, cells in rows}


def test_a_row_counts_under_its_label_or_else_its_prediction(html_of, default_model):
    texts = documents(seed=5)[0][:90]
    labels, channels = ["space"] * 10 + [None] * 80, ["mail", "mail", "chat"] * 30
    final = ["space"] * 10 + list(default_model.predict(texts[10:]))
    counts = Counter(zip(final, channels, strict=True))
    expected = {label: [final.count(label), counts[label, "mail"], counts[label, "chat"]] for label in final}
    assert table(html_of(default_model, texts, labels, by=channels)) == expected


def test_by_takes_a_frames_column_or_its_name(html_of, default_model):
    moments = pd.to_datetime(["2025-01-31 23:30", "2025-08-01 00:30", None]).tz_localize("Asia/Tokyo")
    frame = pd.DataFrame({"message": ["rose tulip", "rose hedge", "rose spade"], "sent": moments})
    html = html_of(default_model, frame, by="sent")
    assert table(html) == {"garden": [3, 1, 0, 0, 0, 0, 0, 0, 1, 1]} and "“<bdi>sent</bdi>”" in html
    assert table(html_of(default_model, frame["message"], by=frame["sent"])) == table(html)
    assert table(html_of(default_model, frame["message"], by=moments.tz_localize(None).to_numpy())) == table(
        html
    )


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"by": ["chat"]}, DataError, "2 texts but 1 values"),
        ({"by": "channel"}, DataError, "no column 'channel'"),
        ({"by": [None, ""]}, DataError, "empty in every row"),
        ({"by": ["chat", "mail"], "period": "week"}, DataError, "not dates"),
        ({"by": ["chat", "mail"], "period": "hour"}, SettingError, "one of day, week"),
        ({"date_order": "dmy"}, SettingError, "not given"),
    ],
)
def test_bad_input(html_of, default_model, options, error, message):
    with pytest.raises(error, match=message):
        html_of(default_model, ["rose", "oven"], **options)


def test_a_spike_and_a_lasting_rise_stand_out_but_chance_does_not():
    random, sizes = np.random.default_rng(0), np.full(6, 1_000)
    for _ in range(20):
        assert find_peaks(random.multinomial(sizes, [0.02] * 50).T, sizes, MONTHS, "month") == []
    counts = np.array([[20, 20, 90, 20, 20, 20], [50, 50, 50, 100, 100, 100]])
    assert find_peaks(counts, sizes, MONTHS, "month") == [
        (0, "in Mar", 0.09, 0.02),
        (1, "since Apr", 0.1, 0.05),
    ]


def test_command(default_model, tmp_path, capsys):
    model, page = tmp_path / "model.topicboost", tmp_path / "report.html"
    default_model.save(model)

    def report(data, *options):
        return run(["report", str(model), str(tmp_path / data), "-o", str(page), *options])

    (tmp_path / "new.csv").write_text("text,sent\nrose tulip,03/04/2025\noven flour,05/04/2025\n")
    assert report("new.csv", "--by", "sent") == 1 and not page.exists()
    assert "--date-order" in capsys.readouterr().err
    assert report("new.csv", "--by", "when") == 1 and "sent" in capsys.readouterr().err
    assert report("new.csv", "--by", "2", "--date-order", "dmy") == 0
    html = page.read_text("utf-8")
    assert table(html) == {"garden": [1, 1, 0, 0], "kitchen": [1, 0, 0, 1]} and "<bdi>sent</bdi>" in html

    workbook = openpyxl.Workbook()
    for row in [("text", "sent"), ("rose tulip", date(2025, 4, 3)), ("oven flour", date(2025, 4, 5))]:
        workbook.active.append(row)
    workbook.save(tmp_path / "new.xlsx")
    assert report("new.xlsx", "--by", "sent") == 0 and table(page.read_text("utf-8")) == table(html)
