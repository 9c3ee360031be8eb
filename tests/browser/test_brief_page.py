"""The brief, as a publisher meets it: on a phone, a desktop and paper."""

import re

import pytest

import vm_sim
from tests.browser.browsing import WIDTHS, layout_faults, opened
from tests.vm_sim.commands.test_editions import FILES, RIGGED, text_of

LEAN = {"edition": "Lean", "ending": "collect", "wheel.bones": 4, "wheel.flag": 4}
RIGGED = RIGGED | {"cards.tribute.do": "you gain 1 berry"}
ENDLESS = {"edition": "Endless <b>", "limits.rounds": 1, "pitch": "<i>Never</i> ends."}
FAMILY = {"bots": "child,child:slips=0.12,allrounder,allrounder", "ages": [7, 10, 38, 40]}


@pytest.fixture(scope="module")
def brief(tmp_path_factory):
    editions, out = [FILES[0], LEAN, RIGGED, ENDLESS], tmp_path_factory.mktemp("brief")
    return vm_sim.editions(editions, out=out, games=1200, seed=3, workers=1, **FAMILY)


def test_nothing_is_clipped_and_the_first_table_is_whole(brief):
    assert layout_faults(brief.out / "report.html", whole=".glance") == []


def test_it_opens_with_the_pitch_and_cards_and_its_first_table_has_every_harm(brief):
    with opened(brief.out / "report.html", WIDTHS["phone"]) as tab:
        assert "two crew aboard win" in tab.locator("main > section").first.inner_text()
        assert "<i>Never</i> ends." in tab.locator(".pitch").last.inner_text()
        hand = tab.locator(".pitch:has(h3:text('Rigged')) li:has(svg path)")
        assert hand.all_inner_texts() == ["Tribute"]
        harms = tab.locator(".glance tr:has(td.worse) th").all_inner_texts()
        assert "Players who end with no crew to show" in harms


def test_the_table_is_described_in_words(brief):
    text = text_of(brief.out)
    assert "a child, who makes 12% of their choices at random" in text
    assert not re.search("slips|allrounder", text)


def test_its_sentences_agree_with_each_other(brief):
    text = text_of(brief.out)
    assert (
        len({*re.findall(r"([\d,]+) (?:games for 4|times with|games of each version)", text)}) == 1
    )
    assert "takes n/a" not in text and "No game finds a winner." in text
    for line in brief.findings:
        better, worse = (re.findall(rf"{way}: ([^.]*)", line) for way in ("Better", "Worse"))
        assert not all("the flow of rewards" in "".join(each) for each in (better, worse)), line
    assert re.search("Fairness gets worse in [^.]*“Rigged”", text)


def test_it_draws_the_subjects_of_a_run(brief):
    assert {"time", "habits", "economy", "arc"} <= brief.charts.keys()
