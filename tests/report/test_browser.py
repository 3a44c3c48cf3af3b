import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from topicboost import TopicBoostClassifier, evaluate, write_report

MARKUP = "</script></style></title><script>console.error(1)</script><img src=x>\"'{{7*7}}"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None and os.environ.get("CI") != "true":
        pytest.skip("needs chromium on PATH")
    assert chromium, "CI needs chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def report(tickets, tmp_path_factory):
    """A report with markup in its title, a label and every document; and its evaluation."""
    texts = [f"{MARKUP} {text}" for text in tickets[0]]
    labels = [MARKUP if label == "billing" else label for label in tickets[1]]
    classifier = TopicBoostClassifier().fit(texts[:60], labels[:60])
    path = tmp_path_factory.mktemp("browser") / "report.html"
    write_report(classifier, texts, labels, path=path, title=MARKUP)
    return path, evaluate(classifier, texts, labels)


@pytest.fixture
def page(browser, report):
    """The open report. Whatever a test does with it, it must fetch nothing and log nothing."""
    page, requests, messages = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.on("pageerror", lambda error: messages.append(error))
    page.goto(report[0].as_uri())
    yield page
    page.close()
    assert requests == [report[0].as_uri()] and messages == []


def test_the_matrix_leads_to_documents(page, report):
    true, predicted, count = report[1].most_confused(1)[0]
    row, column = map(report[1].names.index, (true, predicted))
    cell = page.locator(".matrix tbody tr").nth(row).locator("td").nth(column)
    panel = page.locator(".panel:visible")
    assert cell.inner_text() == str(count) and panel.count() == 0
    cell.click()
    expect(panel.locator("h2")).to_have_text(f"{true} taken for {predicted}")
    expect(panel.locator("article")).to_have_count(min(count, 3))
    expect(panel.locator(".text mark").first).to_be_in_viewport()
    panel.locator(".close").click()
    expect(panel).to_have_count(0)
    expect(cell).to_be_in_viewport()


def test_markup_stays_text(page):
    assert page.locator("script, img").count() == 1  # its own script
    assert page.title() == MARKUP
    assert MARKUP in page.locator("#labels tbody th").all_inner_texts()
    assert page.locator("#mistakes .text").first.inner_text().startswith(MARKUP)
    assert MARKUP in page.locator("#topics blockquote").first.inner_text()


def test_a_narrow_screen_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.locator("html").evaluate("html => html.scrollWidth") == 340


def test_dark_mode(page):
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 247, 249)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 27)")
