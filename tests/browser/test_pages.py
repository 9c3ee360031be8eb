"""The pages that the command line writes, in a real browser, with an awkwardly named bot."""

import csv

import pytest

from reports.measures.thresholds import WORST_FIRST
from tests.browser.browsing import WIDTHS, layout_faults, opened
from tests.reports.playing import AWKWARD_NAME
from tests.vm_sim.auditing import bot_file
from tests.vm_sim.processes import run

SMALLEST_TYPE = 12  # pixels
TYPE_SIZES = """[...document.querySelectorAll('p, td, th, li, a, span')]
    .map(element => parseFloat(getComputedStyle(element).fontSize))"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Each command's folder, and what it printed."""
    home = tmp_path_factory.mktemp("pages")
    bot, made = bot_file(home, AWKWARD_NAME), {}
    for command, bots in (("audit", bot), ("run", f"{bot},baseline")):
        done = run(command, "--bots", bots, "--games", 300, "--seed", 1, "--out", home / command)
        assert done.returncode == 0, done.stderr
        made[command] = home / command, done.stdout
    return made


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
@pytest.mark.parametrize("command", ["audit", "run"])
def test_a_page_is_readable_offline(runs, command, width):
    folder, _ = runs[command]
    with opened(folder / "report.html", width) as tab:
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        assert min(tab.evaluate(TYPE_SIZES)) >= SMALLEST_TYPE
        images = tab.evaluate("[...document.images].map(image => [image.naturalWidth, image.alt])")
        assert len(images) == len(list((folder / "charts").glob("*.svg")))
        assert all(pixels and len(alt) > 40 for pixels, alt in images)
        assert AWKWARD_NAME in tab.locator("header").inner_text()
        assert tab.locator("b").count() == 0


def test_nothing_in_the_audit_is_clipped_on_a_screen_or_on_paper(runs):
    assert layout_faults(runs["audit"][0] / "report.html", whole="#summary") == []


def test_the_audit_sums_up_first_and_says_what_each_bot_does_where_it_is_named(runs):
    with opened(runs["audit"][0] / "report.html", WIDTHS["desktop"]) as tab:
        tally, verdicts = tab.locator(".tally"), tab.locator(".verdicts > li")
        assert tally.bounding_box()["y"] < verdicts.first.bounding_box()["y"]
        assert tally.locator("a").all_text_contents()[0] in ("Frustration", "Player counts")
        assert tally.locator("a").count() == verdicts.count()
        assert all(each.locator("p").count() == 0 for each in tab.locator(".brief").all())
        assert "A competent player" in tab.locator("#summary > .note").first.inner_text()


def test_the_audit_opens_with_its_verdicts_and_each_leads_to_its_evidence(runs):
    with opened(runs["audit"][0] / "report.html", WIDTHS["desktop"]) as tab:
        assert tab.locator("h2").first.inner_text() == "Verdicts"
        levels = tab.locator(".verdicts .mark").all_text_contents()
        assert len(set(levels)) > 1
        assert levels == sorted(levels, key=WORST_FIRST.index)
        links = tab.locator(".verdicts h3 a").all()
        assert len(links) == len(levels) >= 10
        for link in links:
            link.click()
            assert tab.locator("section:target > .note").first.inner_text().startswith("Bots: ")
        tab.get_by_role("link", name="Is a card useless or too strong?").click()
        evidence = tab.locator("section:target").inner_text()
        assert f"Bots: {AWKWARD_NAME} in every seat" in evidence
        assert "Bluff, deterrence and fun are not measured" in evidence


@pytest.mark.parametrize("command", ["audit", "run"])
def test_the_name_stays_text_in_the_terminal_and_in_spreadsheets(runs, command):
    folder, printed = runs[command]
    assert AWKWARD_NAME in printed
    cells = [
        cell
        for path in (folder / "tables").iterdir()
        for row in csv.reader(path.read_text("utf-8-sig").splitlines())
        for cell in row
    ]
    assert any(cell.startswith(AWKWARD_NAME) for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
