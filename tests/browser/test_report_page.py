import pytest

from reports.charts.chart import WIDTH
from reports.charts.plots import SMALL
from reports.output.page import page
from strategies.loading.entrants import description_of
from tests.browser.browsing import WIDTHS, layout_faults, opened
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
        best, *others = tab.locator("#table-bots td:first-child").all_inner_texts()
        assert best == '" onload="throw 1' and set(others) == set(NAMES)
        images = tab.evaluate("[...document.images].map(image => [image.naturalWidth, image.alt])")
        assert len(images) == 9
        assert all(pixels and alt for pixels, alt in images)
        assert images[0][1].startswith('" onload="throw 1 wins most')
        targets = tab.evaluate("[...document.links].map(a => !!document.querySelector(a.hash))")
        assert set(targets) == {True}


def test_nothing_is_clipped_covered_or_left_to_hovering(path):
    assert layout_faults(path, whole=".glance, .bots, .chart") == []


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
def test_each_headline_has_a_verdict_and_leads_to_a_chart_that_can_be_read(path, width):
    with opened(path, width) as tab:
        tiles = tab.locator(".glance a").all()
        assert len(tiles) == 6 and all(tile.locator(".mark").count() for tile in tiles)
        assert width < 1000 or tiles[-1].bounding_box()["y"] < 600
        for tile in tiles:
            tile.click()
            assert tab.locator("section:target .chart").count()
            assert tab.locator("section:target details table").count()
        for image in tab.locator(".chart img").all():
            assert SMALL / 72 * image.bounding_box()["width"] / WIDTH >= 10.5  # pixels


def test_each_bot_is_described_where_it_is_first_named(path):
    with opened(path, WIDTHS["phone"]) as tab:
        assert tab.locator(".bots li").count() == 5
        assert description_of(named("any")) in tab.locator(".bots li").first.inner_text()
