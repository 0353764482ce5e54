"""Real headless Chromium. A test module imports both fixtures: `from support.browser import chromium, open_page`."""

import os
import shutil

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def find_chromium():
    named = os.environ.get("MEDSWAY_CHROMIUM")
    return next(filter(None, map(shutil.which, [named] if named else NAMES)), None)


def _missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"The browser tests need {what}.")


# Not for the whole session: while Playwright runs, this thread has an event loop, which breaks asyncio.run.
@pytest.fixture(scope="module")
def chromium():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        _missing("Playwright: pip install playwright")
    if not (path := find_chromium()):
        _missing("Chromium: put it on PATH, or name it in MEDSWAY_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """`open_page(path, color_scheme="dark")`, offline. The test fails on a script error or a request to the network."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            faults.append(f"requested {request.url}")

    def start(path, width=1280, height=800, **options):
        contexts.append(chromium.new_context(viewport={"width": width, "height": height}, offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        page.on("request", note_request)
        page.goto(path.resolve().as_uri())
        return page

    yield start
    for context in contexts:
        context.close()
    assert not faults
