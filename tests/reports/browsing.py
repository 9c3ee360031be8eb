"""Opens a page in a real browser."""

import shutil
from contextlib import contextmanager

import pytest

WIDTHS = {"phone": 360, "desktop": 1280}


@contextmanager
def opened(path, width):
    """The page, fully unfolded. It must log nothing, and ask for nothing but itself."""
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        tab = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        logged, asked = [], []
        tab.on("console", lambda message: logged.append(message.text))
        tab.on("pageerror", lambda error: logged.append(str(error)))
        tab.on("request", lambda request: asked.append(request.url))
        tab.goto(path.as_uri())
        tab.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        yield tab
        browser.close()
    assert logged == []
    assert [url for url in asked if not url.startswith("data:")] == [path.as_uri()]
