import re
from datetime import date, timedelta

import pytest
from chromium import accessibility_faults
from chromium import browser as browser
from corpus import documents
from playwright.sync_api import expect

from topicboost import TopicBoostClassifier, evaluate, write_report

MARKUP = "</script></style></title><script>console.error(1)</script><img src=x>\"'{{7*7}}"
PANEL = "dialog[open]"
PHONE = {"width": 340, "height": 700}


@pytest.fixture
def visit(browser):
    """Opens a report. Whatever a test does with it, it must fetch nothing else and log nothing."""
    pages, surprises = [], []

    def opened(path, **options):
        page = browser.new_page(**options)
        page.on("request", lambda request: request.url == path.as_uri() or surprises.append(request.url))
        page.on("console", lambda message: surprises.append(message.text))
        page.on("pageerror", lambda error: surprises.append(error))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert surprises == []


@pytest.fixture(scope="module")
def large(many_labels, tmp_path_factory):
    """The path of a report on 150 labels over time."""
    path = tmp_path_factory.mktemp("browser") / "large.html"
    days = [date(2025, 1, 1) + timedelta(row % 360) for row in range(len(many_labels[1]))]
    write_report(*many_labels, path=path, by=days)
    return path


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """The path of a report with every section, and markup in its title, a label, a value and documents."""
    texts, labels = documents(260)
    texts = [f"{MARKUP} {text}" for text in texts]
    labels = [MARKUP if label == "garden" else label for label in labels]
    classifier = TopicBoostClassifier().fit(texts[:200], labels[:200])
    new = [f"<img src=x> violin cello {word} tuning" for word in ("bow", "string", "rosin", "bridge") * 20]
    path = tmp_path_factory.mktemp("browser") / "changed.html"
    texts, labels = [*texts[200:260], *new], [*labels[200:250], *[MARKUP] * 10, *[None] * len(new)]
    write_report(classifier, texts, labels, path=path, title=MARKUP, by=[MARKUP, "chat"] * (len(texts) // 2))
    return path


def column(page, number, table="#label-table"):
    return page.locator(f"{table} tbody tr:visible > :nth-child({number})").all_inner_texts()


def test_every_label_opens_its_own_mistakes(visit, large):
    page = visit(large)
    first_label = "document.querySelector(link.hash + ' .card .tag').textContent"
    opened = page.locator("#label-table tbody a").evaluate_all(
        f"links => links.map(link => [link.textContent, {first_label}])"
    )
    assert len(opened) == 150 and all(label == labelled for label, labelled in opened)
    page.locator("#label-table").get_by_text("退货运费").first.click()
    expect(page.locator(PANEL).locator("h3")).to_have_text(
        [re.compile("Missed in 7"), re.compile("Wrongly given to 6")]
    )


def test_the_weakest_are_named_and_the_table_sorts_and_filters(visit, large):
    page = visit(large)
    assert set(page.locator("#weakest a").all_inner_texts()[:2]) == {"退货退款", "退货运费"}
    page.locator("#label-table button", has_text="F1").press("Enter")
    scores = list(map(float, column(page, 2)))
    assert scores == sorted(scores) and scores[0] < scores[-1]
    page.keyboard.press("Space")
    assert list(map(float, column(page, 2))) == scores[::-1]
    expect(page.locator("#label-table [aria-sort=descending]")).to_have_text("F1")
    page.locator("#labels").locator("input").fill("DISPUTE_147")
    assert column(page, 1) == ["customer_service.billing.dispute_147"]


def test_the_cut_down_matrix_has_the_worst_pairs_and_whole_rows(visit, large, many_labels):
    page, scores = visit(large), evaluate(*many_labels).by_label()
    rows = page.locator(".matrix tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    assert len(rows) == 24 and {rows[0][0], rows[1][0]} == {"退货退款", "退货运费"}
    assert all(sum(int(cell or 0) for cell in cells) == scores[name].support for name, *cells in rows)
    assert any(row[-1] for row in rows)
    page.locator(".matrix .wrong a").first.click()
    expect(page.locator(PANEL).locator("h2")).to_have_text(f"{rows[0][0]} taken for {rows[1][0]}")
    expect(page.locator(PANEL).locator(".text mark").first).to_be_in_viewport()


def test_multilabel_misses_and_extras_are_marked(visit, multilabel_model, tmp_path):
    texts = ["rose tulip compost spade hedge", "oven flour butter rocket orbit comet"]
    write_report(multilabel_model, texts, [["garden", "space"], ["kitchen"]], path=tmp_path / "report.html")
    page = visit(tmp_path / "report.html")
    assert sorted(page.locator("#mistakes .fault").all_inner_texts()) == ["space extra", "space missed"]
    expect(page.locator(".matrix thead th").last).to_have_text("just missed")
    page.locator(".matrix .wrong a").click()
    expect(page.locator(PANEL).locator("h3")).to_have_text(
        ["Missed in 1 document", "Wrongly given to 1 document"]
    )


def test_the_threshold_for_a_target_can_be_read_off(visit, default_model, tmp_path):
    texts, labels = documents(seed=5)
    # The model is unsure of a text with two themes, and these labels make it wrong on each.
    texts, labels = [*texts, *(f"rose oven n{n}" for n in range(25))], [*labels, *["space"] * 25]
    write_report(default_model, texts, labels, path=tmp_path / "report.html")
    card = visit(tmp_path / "report.html").locator(".targets .card", has_text="95%")
    threshold = float(card.locator(".value").inner_text().removeprefix("threshold "))
    answers = zip(default_model.answer(texts, threshold=threshold), labels, strict=True)
    right = [answer.predicted == label for answer, label in answers if answer.predicted]
    assert sum(right) >= 0.95 * len(right) and f"check {len(texts) - len(right)} doc" in card.inner_text()


def test_sure_rows_are_not_among_the_least_certain(visit, default_model, tmp_path):
    texts = [*documents(seed=5)[0][:20], "rose oven"]
    write_report(default_model, texts, path=tmp_path / "report.html")
    listed = visit(tmp_path / "report.html").locator("#doubts .verdict b").all_text_contents()
    assert 1 <= len(listed) == sum(answer.confidence < 0.9 for answer in default_model.answer(texts)) < 12


@pytest.mark.parametrize("way", ["Escape", "Enter", "backdrop", "Back"])
def test_a_panel_closes_and_gives_back_the_keyboards_place(visit, large, way):
    page = visit(large)
    link, panel = page.locator("#label-table tbody a").nth(120), page.locator(PANEL)
    link.press("Enter")
    expect(panel.get_by_text("Close")).to_be_focused()
    if way == "Back":
        page.go_back()
    elif way == "backdrop":
        page.mouse.click(20, 300)
    else:
        page.keyboard.press(way)
    expect(panel).to_have_count(0)
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()


def test_the_page_stays_still_behind_a_panel_and_back_does_not_reopen_it(visit, large):
    page = visit(large)
    page.locator("nav").get_by_text("Labels").click()
    page.locator("#weakest a").first.click()
    place = page.evaluate("scrollY")
    page.mouse.move(20, 300)
    page.mouse.wheel(0, 600)
    page.keyboard.press("End")
    page.wait_for_timeout(200)
    assert page.evaluate("scrollY") == place
    with page.expect_navigation():
        page.keyboard.press("Escape")
    page.go_back()
    assert page.url == large.as_uri() and page.locator(PANEL).count() == 0


def test_panels_open_without_the_script(visit, large):
    page = visit(large, java_script_enabled=False)
    expect(page.locator(".filter").first).to_be_hidden()
    page.locator("#weakest a").first.click()
    expect(page.locator(".panel:visible .text").first).to_be_in_viewport()
    page.locator(".panel:visible .close").click()
    expect(page.locator(".panel:visible")).to_have_count(0)


def test_at_phone_width_f1_and_whole_names_are_in_sight(visit, large):
    page = visit(large, viewport=PHONE)
    assert page.locator("html").evaluate("html => html.scrollWidth") == PHONE["width"]
    page.locator("#label-table tbody th").first.scroll_into_view_if_needed()
    expect(page.locator("#label-table tbody td").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#labels .scroll-hint")).to_contain_text("columns", use_inner_text=True)
    expect(page.locator("#labels .scroll-hint")).to_be_visible()
    cut = "names => names.filter(name => name.scrollWidth > name.clientWidth + 1).length"
    assert page.locator("tbody th bdi").evaluate_all(cut) == 0


def test_column_heads_stay_in_sight_and_chinese_ones_stand_upright(visit, large):
    page = visit(large, viewport=PHONE)
    for table in ("#label-table", ".matrix"):
        page.locator(f"{table} tbody th").last.scroll_into_view_if_needed()
        page.locator(table).evaluate("table => table.parentElement.scrollIntoView()")
        expect(page.locator(f"{table} tbody th").last).to_be_in_viewport()
        expect(page.locator(f"{table} thead th").first).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".matrix thead bdi").first).to_have_css("text-orientation", "mixed")


def test_a_mail_shows_its_subject_and_body(visit, default_model, tmp_path):
    headers = "From: someone@example.org\nSubject: rose\n" + "X-Path: tulip compost spade\n\thedge\n" * 20
    write_report(
        default_model, [f"{headers}\nThe orchard is lovely."], ["space"], path=tmp_path / "report.html"
    )
    assert (
        visit(tmp_path / "report.html").locator("#mistakes .text").inner_text()
        == "rose\nThe orchard is lovely."
    )


def test_markup_stays_text(visit, changed):
    page = visit(changed, viewport=PHONE)
    assert page.locator("script, img").count() == 1  # the page's own script
    assert (
        page.title() == MARKUP and MARKUP in column(page, 1) and MARKUP in column(page, 1, "#breakdown-table")
    )
    assert page.locator("#mistakes .text").first.inner_text().startswith(MARKUP)
    assert "<img src=x>" in page.locator("#unfamiliar blockquote").first.inner_text()
    assert page.locator("html").evaluate("html => html.scrollWidth") == PHONE["width"]


def test_the_policy_allows_no_other_script(browser, changed, tmp_path):
    edited = tmp_path / "edited.html"
    edited.write_bytes(
        changed.read_bytes().replace(b"<main>", b"<main><script>document.title = 'ran'</script>")
    )
    with browser.new_page() as page:
        page.goto(edited.as_uri())
        assert page.title() == MARKUP and page.locator("thead button").count()


@pytest.mark.parametrize(("scheme", "background"), [("light", "246, 247, 249"), ("dark", "17, 21, 27")])
def test_no_serious_accessibility_fault(visit, changed, scheme, background):
    page = visit(changed, color_scheme=scheme)
    expect(page.locator("body")).to_have_css("background-color", f"rgb({background})")
    assert accessibility_faults(page) == []
    page.locator("#label-table tbody a").first.click()
    assert accessibility_faults(page) == []


def test_no_serious_accessibility_fault_at_150_labels_on_a_phone(visit, large):
    page = visit(large, viewport=PHONE)
    page.locator(".sortable tbody tr:nth-child(n + 9)").evaluate_all(
        "rows => rows.forEach(row => row.remove())"
    )  # for speed
    assert accessibility_faults(page) == []
