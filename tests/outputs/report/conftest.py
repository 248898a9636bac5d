import shutil

import pytest
from playwright.sync_api import sync_playwright

import truepath as tp

QUIET = "gpu quic background-networking component-update sync"
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome", "chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


@pytest.fixture(scope="module")
def browsers():
    """Starts each browser when it is first asked for."""
    started = {}

    def browser(name):
        program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
        if program is None:
            pytest.skip(f"{name} is not on the PATH")
        if name not in started:
            flags = ["--no-first-run", *(f"--disable-{each}" for each in QUIET.split())]
            # This channel drives an ordinary Firefox, through WebDriver BiDi.
            options = {"args": flags} if name == "chromium" else {"channel": "moz-firefox"}
            started[name] = getattr(playwright, name).launch(executable_path=program, **options)
        return started[name]

    with sync_playwright() as playwright:
        yield browser


@pytest.fixture(params=list(PROGRAMS))
def engine(request):
    return request.param


@pytest.fixture
def open_page(browsers, engine):
    """Opens a file and waits for its figures. Any script error fails the test."""
    pages, faults = [], []

    def open_it(path, width=1200, **options):
        viewport = {"width": width, "height": 850}
        page = browsers(engine).new_page(viewport=viewport, **options)
        pages.append(page)
        page.set_default_timeout(30_000)
        page.asked_for = []
        page.on("request", lambda request: page.asked_for.append(request.url))
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.goto(path.resolve().as_uri(), wait_until="domcontentloaded")
        page.wait_for_selector("body[aria-busy=false]")
        return page

    yield open_it
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    def write_it(fixes, **options):
        path = tmp_path_factory.mktemp("report") / "report.html"
        tp.fit(fixes, model="ctcrw").report(path, **options)
        return path

    return write_it
