"""Opens a page in a real browser, and finds what a reader could not read on it."""

import shutil
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import pytest

WIDTHS = {"phone": 360, "desktop": 1280}
PAPER = 718  # A4 within margins of 1 cm, in pixels
FIND_FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8")

_running = ExitStack()


@cache
def _browser():
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    driver = _running.enter_context(pytest.importorskip("playwright.sync_api").sync_playwright())
    return _running.enter_context(driver.chromium.launch(executable_path=chromium))


def close_browser():
    _running.close()
    _browser.cache_clear()


@contextmanager
def opened(path, width, height=800, **options):
    """The page, fully unfolded. It must log nothing, and ask for nothing but itself."""
    size = {"width": width, "height": height}
    with _browser().new_context(viewport=size, offline=True, **options) as context:
        tab, logged, asked = context.new_page(), [], set()
        tab.on("console", lambda message: logged.append(message.text))
        tab.on("pageerror", lambda error: logged.append(str(error)))
        tab.on("request", lambda request: asked.add(request.url.partition("#")[0]))
        tab.goto(path.as_uri())
        tab.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        yield tab
    assert logged == []
    assert {url for url in asked if not url.startswith("data:")} == {path.as_uri()}


@contextmanager
def served(folder, page):
    """A page that may load the folder's files, as modules need an origin. No socket is opened."""
    with _browser().new_context() as context:
        context.route("**/", lambda route: route.fulfill(body=page, content_type="text/html"))
        context.route(
            "**/*.js", lambda route: route.fulfill(path=folder / Path(route.request.url).name)
        )
        tab, errors = context.new_page(), []
        tab.on("pageerror", lambda error: errors.append(str(error)))
        tab.goto("http://localhost/")
        yield tab
    assert errors == []


@contextmanager
def visited(address, **options):
    """A page of a test's own server. It must log nothing, and ask no other server for anything."""
    with _browser().new_context(**options) as context:
        tab, logged, asked = context.new_page(), [], set()
        tab.on("console", lambda message: logged.append(message.text))
        tab.on("pageerror", lambda error: logged.append(str(error)))
        tab.on("request", lambda request: asked.add(urlsplit(request.url).netloc))
        tab.goto(address)
        yield tab
    assert logged == [] and asked <= {urlsplit(address).netloc, ""}


def faults_in(tab, whole=":not(*)"):
    """What is clipped, covered or reachable by hover alone, as the tab now stands.

    On a screen a box may scroll, unless what it hides lies within the CSS selector `whole`.
    """
    return tab.evaluate(FIND_FAULTS, whole)


def layout_faults(path, whole=":not(*)"):
    """The page's faults on a phone, on a desktop and on paper. A sound page has none."""
    faults = []
    with opened(path, PAPER) as tab:
        for medium, width in (WIDTHS | {"print": PAPER}).items():
            tab.set_viewport_size({"width": width, "height": 800})
            tab.emulate_media(media="print" if medium == "print" else "screen")
            faults += [f"{medium}: {fault}" for fault in faults_in(tab, whole)]
    return faults
