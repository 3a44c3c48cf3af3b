from chromium import accessibility_faults
from chromium import browser as browser

PAGE = """<html lang="en"><meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<title>Title</title><main><button>{}</button></main>"""


def test_the_check_finds_a_fault_under_a_strict_policy(browser):
    page = browser.new_page()
    page.set_content(PAGE.format("Save"))
    assert accessibility_faults(page) == []
    page.set_content(PAGE.format(""))
    assert [fault.split()[0] for fault in accessibility_faults(page)] == ["button-name"]
