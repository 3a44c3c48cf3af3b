"""Chromium drives the real command through every screen."""

import os
import subprocess
from contextlib import closing

import pytest
from chromium import accessibility_faults
from chromium import browser as browser
from corpus import ROOT, THEMES, documents
from label_server import NAMES, read_rows, running, unlabelled_file, write_csv
from playwright.sync_api import expect

from topicboost import LabellingProject, load, read

PATIENCE = 300_000  # milliseconds. The first run compiles.
MARKUP = "<img src=x onerror=alert(1)><b>rose</b>"
expect.set_options(timeout=PATIENCE)


def open_page(browser, address, **options):
    page = browser.new_page(**options)
    page.set_default_timeout(PATIENCE)
    page.faults = []
    page.on("pageerror", page.faults.append)
    page.on("request", lambda sent: sent.url.startswith((address, "blob:")) or page.faults.append(sent.url))
    page.goto(address)
    return page


def check(page):
    """The screen has settled, has no faults, and needs no scrolling sideways."""
    expect(page.locator(".spinner")).to_have_count(0)
    assert accessibility_faults(page) == page.faults == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def go_to(page, screen):
    page.locator("nav").get_by_role("link", name=screen).click()
    expect(page.locator("nav [aria-current]")).to_have_text(screen)


def shown_row(page):
    return int(page.locator("article").get_attribute("data-row"))


def press(page, key):
    """Press a key that leads to another row."""
    row = shown_row(page)
    page.keyboard.press(key)
    page.wait_for_selector(f"article:not([data-row='{row}'])")
    return row


def download(page, title, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download the {title}").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


@pytest.fixture(params=["source", "wheel"])
def command(request, tmp_path):
    if request.param == "source":
        return {}
    if not os.environ.get("CI"):
        pytest.skip("builds and installs the package")
    settings = {
        "cwd": tmp_path,
        "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
    }
    subprocess.run(["uv", "build", "--wheel", "--out-dir", tmp_path, ROOT], check=True, **settings)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run(["uv", "venv", "env"], check=True, **settings)
    subprocess.run(["uv", "pip", "install", "--python", "env", f"{wheel}[serve]"], check=True, **settings)
    return {"command": [tmp_path / "env" / "bin" / "topicboost"], **settings}


def test_from_an_unlabelled_file_to_a_workbook(browser, command, tmp_path):
    data, truth = unlabelled_file(tmp_path)
    with (
        running(data, "--no-browser", **command) as (address, _),
        closing(open_page(browser, address)) as page,
    ):
        page.wait_for_selector(".topic")
        check(page)
        for card in page.locator(".topic").all():
            word = card.locator("h3").inner_text().replace(",", " ").split()[0]
            if name := next((name for name in NAMES if word in THEMES[name]), None):
                card.get_by_role("combobox").fill(name)
                page.keyboard.press("Enter")
                expect(card).to_contain_text(f"In {name}")
        page.get_by_label("New category").fill("junk")
        page.keyboard.press("Enter")
        expect(page.locator(".categories bdi")).to_have_count(4)
        order = page.locator(".categories bdi").all_inner_texts()
        page.get_by_role("link", name="Start labelling").click()

        skipped = press(page, "ArrowRight")
        press(page, "ArrowLeft")
        assert shown_row(page) == skipped
        expect(page.locator("footer")).to_contain_text(f"Undone: Skipped row {skipped + 1}")
        for count in range(1, 25):
            row = shown_row(page)
            is_random = count % 4 == 0
            assert page.get_by_text("Spot check.").count() == is_random
            assert (page.locator("mark, .chance, .chosen").count() == 0) == is_random
            if count in (3, 4):
                check(page)
            press(page, str(order.index(truth[row]) + 1))
            expect(page.locator("footer")).to_contain_text(f"Saved. Labelled row {row + 1} “{truth[row]}”")
        expect(page.locator(".figure")).to_contain_text("of the other 96 rows")
        similar = page.locator(".similar input").count()
        page.keyboard.press("+")
        suggested = page.locator(".chosen bdi").inner_text()
        press(page, "Enter")
        expect(page.locator("footer")).to_contain_text(f"Labelled {similar + 1} rows “{suggested}”")
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("aside")).to_contain_text("You have labelled 24 rows")

        go_to(page, "Search")
        page.get_by_role("searchbox").fill("rocket")
        page.get_by_label("Labelled by").select_option("model")
        expect(page.locator("[aria-busy]")).to_have_count(0)
        page.locator(".rows input").first.check()
        page.get_by_placeholder("Category, old or new").fill("kitchen")  # a slip
        check(page)
        page.get_by_role("button", name="Label 1 row").click()
        expect(page.locator("footer")).to_contain_text("“kitchen”")

        go_to(page, "Tidy")
        page.get_by_role("button", name="Change to space").first.click()
        expect(page.get_by_text("Changed to")).to_be_visible()
        check(page)
        page.get_by_role("button", name="Edit junk").click()
        check(page)
        page.get_by_label("Merge into").select_option("garden")
        page.get_by_role("button", name="Merge", exact=True).click()
        expect(page.locator("footer")).to_contain_text("Merged “junk” into “garden”")
        page.keyboard.press("Control+z")
        page.get_by_role("button", name="Edit junk").click()
        page.get_by_role("button", name="Delete").click()
        page.get_by_role("button", name="Edit space").click()
        page.get_by_label("Name", exact=True).fill("Garden")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("There is a category “Garden” already")
        page.get_by_label("Name", exact=True).fill("sky")
        page.keyboard.press("Enter")
        expect(page.locator(".chips button")).to_have_count(3)

        go_to(page, "Finish")
        page.locator("[type=file]").set_input_files(write_csv(tmp_path / "more.csv", [["a rocket in orbit"]]))
        expect(page.get_by_text("Added more.csv")).to_be_visible()
        finished = read(download(page, "Excel workbook", tmp_path), text="text", label="label")
        expected = [label.replace("space", "sky") for label in [*truth, "space"]]
        assert (
            sum(map(str.__eq__, finished.labels, expected)) > 0.95 * len(expected)
            and finished.labels[-1] == "sky"
        )
        assert [row["label"] for row in read_rows(download(page, "CSV file", tmp_path))] == finished.labels
        assert load(download(page, "Model", tmp_path)).predict(["comet orbit"]).tolist() == ["sky"]
        assert "sky" in download(page, "Report", tmp_path).read_text("utf-8")
        check(page)


def test_many_categories_and_awkward_text_on_a_dark_phone(browser, tmp_path):
    texts = [f"{MARKUP} {text} שלום {'x' * 200}" for text in documents(30)[0]]
    data = write_csv(tmp_path / "rows.csv", [(text * 60,) for text in texts])
    LabellingProject(data, categories=[*NAMES, MARKUP, *(f"类别 {n}" for n in range(96))]).close()
    phone = {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark"}
    with running(data, "--no-browser") as (address, _), closing(open_page(browser, address, **phone)) as page:
        expect(page.locator(".document")).to_contain_text(MARKUP)
        expect(page.locator(".answers bdi")).to_have_count(100)
        check(page)
        page.get_by_role("button", name="Show the rest").click()
        expect(page.locator("dialog p[dir]")).to_have_text(texts[shown_row(page)] * 60)
        page.keyboard.press("Escape")
        page.get_by_label("Find or add a category").fill("类别 42")
        press(page, "Enter")
        expect(page.locator("footer")).to_contain_text("“类别 42”")
        page.keyboard.type("cellar 2")
        press(page, "Enter")
        expect(page.locator("footer")).to_contain_text("“cellar 2”")

        go_to(page, "Categories")
        page.get_by_label("A row can have several categories").check()
        expect(page.locator("footer")).to_contain_text("Allowed several")
        check(page)
        go_to(page, "Label")
        page.get_by_role("button", pressed=True).click()
        for name in ("garden", "space"):
            page.keyboard.type(name)
            page.keyboard.press("Enter")
        check(page)
        press(page, "Enter")
        expect(page.locator("footer")).to_contain_text("“garden”, “space”")
        for screen in ("Search", "Tidy", "Finish"):
            go_to(page, screen)
            check(page)
            assert page.locator("main img, main b").count() == 0


def test_another_tab_a_refusal_and_a_lost_connection(browser, data):
    LabellingProject(data, categories=NAMES).close()
    with running(data, "--no-browser") as (address, process), closing(open_page(browser, address)) as page:
        row = shown_row(page)
        page.locator(".choice").first.dblclick(delay=150)  # It labels one row, not two.
        page.wait_for_selector(f"article:not([data-row='{row}'])")
        with closing(open_page(browser, address)) as second:
            shown_row(second)
            page.keyboard.press("1")
            expect(page.get_by_role("dialog")).to_contain_text("open in another tab")
            check(page)
        with page.expect_navigation():
            page.get_by_role("button", name="Go on in this tab").click()
        row = shown_row(page)

        project = data.with_name("rows.labels.sqlite")
        project.rename(data.with_name("moved"))
        page.keyboard.press("1")
        expect(page.get_by_role("alert").first).to_contain_text("Not saved")
        expect(page.locator("footer")).to_contain_text("Not saved")
        assert shown_row(page) == row
        data.with_name("moved").rename(project)
        assert press(page, "1") == row
        expect(page.locator(".alert")).to_have_count(0)

        row = shown_row(page)
        process.kill()
        process.wait()
        page.keyboard.press("1")
        expect(page.get_by_role("alert").first).to_contain_text("not confirmed as saved")
        expect(page.get_by_role("alert").first).to_contain_text("connection to topicboost is lost")
        assert shown_row(page) == row
        check(page)
    with LabellingProject(data) as project:
        assert project.status().by_user == 2
