"""`kit`: what its PDF holds, read back and measured."""

from collections import Counter
from io import BytesIO
from itertools import pairwise
from math import atan2, degrees

import pdfplumber
import pytest

import vm_sim
from reports.output.kit import contents
from reports.output.kit.document import Document
from reports.output.kit.rules_sheet import rules_sheet
from simulator.rules.building import load_rules
from simulator.rules.ideas import all_ideas
from simulator.rules.wording import ENGLISH, LANGUAGES

MM = 72 / 25.4
NO_CARDS = {f"deck.{card}": 0 for card in vm_sim.Card.__members__}
ODD = NO_CARDS | {
    "edition": "\u0378 <b>R&D</b> {x} *y* " + "long " * 30,
    "players": 2,
    "board.size": 7,
    "board.island_size": 1,
    "board.start_size": 1,
    "islands": {"berrys": 1, "cards": 1, "kuro": 1, "meat": 0},
    "wheel": {"berrys": 3, "bones": 1, "cards": 0, "flag": 0, "fruit": 0, "ship": 0, "kuro": 0},
    "deck.gamble": 7,
    "cards.gamble": {"name": "**Épée** <i>", "do": "you choose dive or nothing"},
    "options.dive": {"do": ["you roll 7", "if roll > 3: you gain 2 berrys"]},
    "deck.saga": 1,
    "cards.saga": {"name": "W" * 200, "text": "Word " * 99 + "END", "do": "you gain 1 meat"},
}


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    with pytest.warns(vm_sim.VmSimWarning) as warned:
        path = vm_sim.kit(ODD, out=tmp_path_factory.mktemp("kit") / "odd.pdf", paper="Letter")
    with pdfplumber.open(path) as pdf:
        yield pdf.pages, [str(each.message) for each in warned]


def cards_on(page):
    return [r for r in page.rects if (round(r["width"] / MM), round(r["height"] / MM)) == (63, 88)]


def text_on(page, card):
    box = card["x0"], card["top"], card["x1"], card["bottom"]
    return " ".join(page.crop(box).extract_text().split())


def sheet(rules, say=ENGLISH):
    return [run for paragraph in rules_sheet(load_rules(rules), say) for run in paragraph]


def test_it_has_every_card_at_its_true_size_and_nine_to_a_page(odd):
    pages, _ = odd
    assert (pages[0].width, pages[0].height) == (612, 792)
    assert [len(cards) for page in pages if (cards := cards_on(page))] == [9, 1]
    cards = [(page, card) for page in pages for card in cards_on(page)]
    names = Counter(text_on(*each)[:8] for each in cards)
    assert names == {"**Épée**": 7, "W" * 8: 1, "Player 1": 1, "Player 2": 1}
    assert cards[0][1]["width"] == pytest.approx(63 * MM, abs=0.02)
    assert cards[0][1]["height"] == pytest.approx(88 * MM, abs=0.02)
    assert any(line["height"] == pytest.approx(100 * MM, abs=0.02) for line in pages[0].lines)
    assert "“Dive”: Roll a die with 7 sides." in text_on(*cards[0])


def test_text_keeps_inside_its_card_and_what_is_cut_is_named(odd):
    pages, warned = odd
    page = next(filter(cards_on, pages))
    letters = [each for each in page.chars if each["upright"]]
    inside = [
        page.within_bbox((c["x0"] + 8, c["top"] + 8, c["x1"] - 8, c["bottom"] - 8)).chars
        for c in cards_on(page)
    ]
    assert sum(map(len, inside)) == len(letters)
    assert min(each["size"] for each in letters) == pytest.approx(7)
    assert [each for each in warned if "cut short" in each and "WWW" in each]
    assert not [each for each in warned if "Épée" in each]
    assert [each for each in warned if "7 sides, which does not exist" in each]
    assert [each for each in warned if "no font here" in each]  # U+0378 is no letter at all.
    assert all("+DejaVuSans" in each["fontname"] for each in letters)  # A subset is embedded.


def test_the_wheel_has_its_true_proportions(odd):
    page = next(p for p in odd[0] if "Exploration wheel" in p.crop((0, 0, 612, 60)).extract_text())
    x, y = page.width / 2, (34 + 72) * MM
    sectors = [each["pts"] for each in page.curves if each["width"] > 60 * MM]
    angles = [[degrees(atan2(b - y, a - x)) for a, b in (pts[1], pts[-2])] for pts in sectors]
    assert {round((end - start) % 360) for start, end in angles} == {270, 90}


def test_no_heading_is_left_at_the_foot_of_a_column():
    pdf = Document("a4", "Test", ENGLISH)
    for lines in range(1, 8):  # The heading moves down past the foot, a line at a time.
        pdf.add_page()
        before, after = ([[("plain", "Text")]] * count for count in (lines, 9))
        pdf.flow([*before, [("heading", "Heading")], *after], pdf.h - 50)
    with pdfplumber.open(BytesIO(pdf.output())) as read:
        words = [word for page in read.pages for word in page.extract_words(use_text_flow=True)]
    pairs = [(word, below) for word, below in pairwise(words) if word["text"] == "Heading"]
    assert len(pairs) == 7
    assert all(below["text"] == "Text" and below["top"] > word["top"] for word, below in pairs)


def test_lines_break_between_words():
    pdf = Document("a4", "Test", ENGLISH)
    pdf.add_page()
    pdf.flow([[("plain", "archipelago " * 60)]], 20)
    with pdfplumber.open(BytesIO(pdf.output())) as read:
        assert [word["text"] for word in read.pages[0].extract_words()].count("archipelago") == 60


def test_a_house_rule_stands_where_a_player_needs_it():
    house = {"toll": {"when": "miss", "do": "you lose 1 berry"}}
    names = [text for kind, text in sheet({"house": house}) if kind in ("heading", "name")]
    assert names[names.index("Launching") + 1] == "Toll. "
    assert "Special rules" not in names


def test_the_rules_mark_what_is_assumed_until_it_is_confirmed():
    said = "A launch uses up 1 meat."
    assert {("assumed", said), ("plain", "A card costs 3 Berrys.")} <= {*sheet(None)}
    assert ("plain", said) in sheet({"confirmed": ["launch.meat"]})
    assert ("heading", "Launching") not in sheet({"ending": "collect"})


def test_the_die_gives_the_chances_of_a_launch():
    rolls = {("plain", "• From 1 cell: 16 or less"), ("plain", "• From 15 cells: 2 or less")}
    assert rolls <= {*sheet(None)}
    assert contents.dice(load_rules({"launch": {"chance": 0.5, "falloff": 0}})) == [6]
    assert contents.dice(load_rules({"launch.falloff": 0.03})) == [100]


@pytest.mark.parametrize("say", LANGUAGES.values(), ids=LANGUAGES)
def test_every_idea_has_a_rules_sheet_in_words(say):
    for idea in all_ideas().values():
        assert not {*"_{}<>*#"} & {*"".join(text for _, text in sheet(idea.path, say))}, idea.name


def test_the_french_voucher_is_not_named_for_a_sum_that_it_does_not_pay():
    assert "4 Berrys. " not in [
        text[-10:] for _, text in sheet({"rewards.voucher": 6}, LANGUAGES["fr"])
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({}, "already exists"), ({"out": "kit.txt"}, r"end in \.pdf"), ({"paper": "a3"}, "paper")],
)
def test_refusals_lose_nothing(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kit.pdf").write_text("mine")
    with pytest.raises(vm_sim.InputError, match=cause):
        vm_sim.kit(**options)
    assert (tmp_path / "kit.pdf").read_text() == "mine"
