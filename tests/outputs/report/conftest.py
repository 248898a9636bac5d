import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = "gpu quic background-networking component-update sync"


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("no Chromium or Chrome is on the PATH")
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in QUIET.split())]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def open_page(browser):
    """Opens a file and waits for its figures. Any script error fails the test."""
    pages, faults = [], []

    def open_it(path):
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        pages.append(page)
        page.set_default_timeout(120_000)
        page.asked_for = []
        page.on("request", lambda request: page.asked_for.append(request.url))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(path.resolve().as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        return page

    yield open_it
    for page in pages:
        page.close()
    assert not faults
