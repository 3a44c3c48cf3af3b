"""What the tests of pages share: Chromium, and an accessibility check.

A test file takes the fixture with `from chromium import browser as browser`.
"""

import os
import shutil

import pytest
from corpus import ROOT
from playwright.sync_api import sync_playwright

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def require(present, what):
    """Skip the test if a tool is missing; in CI, which installs them all, fail."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    require(chromium, "chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


def accessibility_faults(page, impacts=("serious", "critical")):
    """A line for each element of the page, as it now stands, that breaks one of axe-core's rules."""
    require(AXE.exists(), "axe-core; run `npm ci`")
    page.evaluate(AXE.read_text(encoding="utf-8"))  # A script tag would be refused by the page's policy.
    violations = page.evaluate("axe.run({preload: false}).then(results => results.violations)")
    return [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in violations
        for node in violation["nodes"]
        if node["impact"] in impacts
    ]
