"""The page of topics, in Chromium."""

import numpy as np
import pytest
from chromium import accessibility_faults
from chromium import browser as browser
from corpus import documents
from playwright.sync_api import expect
from scipy.spatial.distance import pdist, squareform

from topicboost import find_topics, read, write_topics_page
from topicboost.report.topic_map import WIDTH, draw_map

MARKUP = "</title></svg></script><script>console.error(1)</script><img src=x>\"'{{7*7}}"
TEXTS, LABELS = documents(90)
TEXTS = [f"{MARKUP} {text}" for text in TEXTS] + [""]
LABELS = [f"{label}{MARKUP}" for label in LABELS] + [None]


@pytest.fixture(scope="module")
def found():
    return find_topics(TEXTS, labels=LABELS, n_topics=5)


@pytest.fixture
def visit(browser, found, tmp_path):
    """Opens the page, which must fetch nothing else and log nothing."""
    path, surprises = tmp_path / "topics.html", []

    def opened(model=found, **options):
        write_topics_page(model, TEXTS, path=path, title=MARKUP)
        page = browser.new_page(**options)
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or surprises.append(request))
        page.on("console", lambda message: surprises.append(message.text))
        page.on("pageerror", lambda error: surprises.append(error))
        page.goto(path.as_uri())
        return page

    yield opened
    assert not surprises


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (340, "dark")])
def test_the_page_fits_is_accessible_and_shows_text_as_text(visit, found, width, scheme):
    page = visit(viewport={"width": width, "height": 800}, color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("h1").inner_text() == page.title() == MARKUP
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert page.locator(".dot").count() == len(TEXTS)
    for topic in found.topics:
        expect(page.locator(f"#topic-{topic.number}")).to_contain_text(topic.name)
        expect(page.locator(f"#topic-{topic.number}")).to_contain_text(f"{topic.stability:.2f}")
    expect(page.locator("#topics")).to_contain_text(MARKUP)
    assert accessibility_faults(page) == []


def test_a_dot_shows_its_document_and_topic(visit, found):
    page = visit()
    page.locator('.island[data-topic="2"] .dot').first.click()
    row = np.flatnonzero((found.main_topics == 2) & ~found.outliers)[0]
    expect(page.locator("#reading")).to_contain_text(f"Row {row + 1}: {TEXTS[row][:100]}")
    expect(page.locator("#chosen-topic")).to_contain_text(found.topics[2].name)
    page.locator('.island[data-topic="5"] .dot').first.click()
    expect(page.locator("#chosen-topic")).to_contain_text("No topic")


def test_a_fork_or_the_keyboard_chooses_a_merge(visit, found):
    page = visit()
    page.locator(".tree g").first.dispatch_event("click")
    closest = sorted(found.tree[0][:2])
    expect(page.locator("#merge code")).to_have_text(f"--merge {closest[0]},{closest[1]}")
    page.get_by_label(f"Merge topic {closest[0]}").press("Space")
    expect(page.locator("#merge")).to_be_hidden()


def test_without_scripts_an_island_leads_to_its_topic(visit):
    page = visit(java_script_enabled=False)
    page.locator('.island[data-topic="1"] .dot').first.click()
    assert page.url.endswith("#topic-1")
    expect(page.get_by_role("checkbox")).to_have_count(0)


def test_a_classifiers_topics_have_a_page_too(visit, default_model):
    page = visit(default_model)
    assert page.locator(".tree li").count() == len(default_model.topics)
    assert not page.locator(".stability").count()


@pytest.mark.parametrize("count", [1, 2, 40])
def test_islands_keep_apart_and_hold_their_dots(count):
    random = np.random.default_rng(0)
    mixes = random.dirichlet(np.full(count, 0.2), 500)
    members = np.bincount(mixes.argmax(axis=1), minlength=count)
    drawn = draw_map(np.atleast_2d(np.corrcoef(random.normal(size=(count, 5)))), members, mixes)
    gaps = squareform(pdist(drawn.centres)) - np.add.outer(drawn.radii, drawn.radii)
    assert (gaps[np.triu_indices(count, 1)] > 0).all()
    own = mixes.argmax(axis=1)
    assert (np.hypot(*(drawn.points - drawn.centres[own]).T) <= drawn.radii[own]).all()
    assert ((drawn.points > 0) & (drawn.points < [WIDTH, drawn.height])).all()


def test_the_page_of_a_large_corpus_is_small(shared, tmp_path):
    texts = read(shared / "corpora" / "20news" / "train.jsonl.gz").texts
    write_topics_page(find_topics(texts[:500]), texts, path=tmp_path / "topics.html")
    assert (tmp_path / "topics.html").stat().st_size < 2_000_000
