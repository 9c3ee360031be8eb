import pytest

from tests.browser.browsing import close_browser


@pytest.fixture(scope="package", autouse=True)
def _one_browser():
    """Playwright keeps an event loop running in this thread, which would upset later tests."""
    yield
    close_browser()
