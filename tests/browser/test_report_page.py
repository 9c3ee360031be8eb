import pytest

from reports.output.page import page
from tests.browser.browsing import WIDTHS, opened
from tests.reports.playing import AWKWARD_NAME, named, run_record
from vm_sim.commands import build_report

NAMES = [AWKWARD_NAME, "W" * 60, '"><img src=x>', "ルフィ"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    # The last bot wins, so that its name reaches the findings and a chart's alt text.
    bots = [*(named(name, "random") for name in NAMES), named('" onload="throw 1')]
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(page(build_report(run_record(300, {"players": 5}, bots))), encoding="utf-8")
    return path


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
def test_the_page_works_offline_and_fits_the_screen(path, width):
    with opened(path, width) as tab:
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        assert tab.locator("#table-bots td:first-child").all_inner_texts()[:4] == NAMES
        images = tab.evaluate("[...document.images].map(image => [image.naturalWidth, image.alt])")
        assert len(images) == 4
        assert all(pixels and alt for pixels, alt in images)
        assert images[0][1].startswith('" onload="throw 1 wins most')
        targets = tab.evaluate("[...document.links].map(a => !!document.querySelector(a.hash))")
        assert set(targets) == {True}
