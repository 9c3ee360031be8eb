"""`editions`, and the brief that it writes."""

import html
import json
import re
import tomllib
from pathlib import Path

import pytest

import vm_sim
from simulator.rules.keys import KEYS
from simulator.rules.wording import ENGLISH, LANGUAGES
from tests.browser.browsing import WIDTHS, opened
from tests.reports.looking import flaws, written
from vm_sim.cli import vm_sim as command_line

SEEDS = Path(__file__).parents[3] / "seeds" / "editions"
FILES = [SEEDS / "short-voyage.toml", SEEDS / "tribute.toml"]
SMALL = {"games": 600, "seed": 3, "bots": "baseline", "workers": 1}
# The youngest starts with a whole crew and never misses, and so wins far too often.
RIGGED = {
    "edition": "Rigged",
    "house.gift": {
        "when": "game start",
        "if": "age_rank == 1",
        "do": ["you gain 20 crew", "you gain launcher", "you gain 9 meat"],
    },
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return vm_sim.editions([*FILES, RIGGED], out=tmp_path_factory.mktemp("brief"), **SMALL)


def text_of(folder, until="</body>"):
    page = (folder / "report.html").read_text("utf-8").partition("</style>")[2].partition(until)[0]
    alts = re.findall('(?:alt|aria-label)="([^"]*)"', page)
    return html.unescape(" ".join([re.sub("<[^>]*>", " ", page), *alts])).replace("\u00a0", " ")


def test_it_agrees_with_diff(result):
    table = result.tables["editions"].set_index(["edition", "metric"]).sort_index()
    for file, name in zip(FILES, ["Short voyage", "Tribute"], strict=True):
        changes = vm_sim.diff(against=file, charts=False, **SMALL).tables["changes"]
        assert len(changes) == len(table.loc[name])
        for row in changes.itertuples():
            mine = table.loc[name, row.metric]
            assert (table.loc["printed", row.metric].value, mine.value) == (row.before, row.after)
            assert (mine.difference, mine.matters) == (row.difference, row.matters)
            assert (mine.difference_low, mine.difference_high) == (row.low, row.high)


def test_resuming_with_other_editions_is_refused_in_words(result):
    with pytest.raises(vm_sim.InputError, match=r"those editions are not [^{]*another --out"):
        vm_sim.editions({"start_berrys": 1}, out=result.out, resume=True)


def test_what_gets_worse_is_said(result):
    said = next(line for line in result.findings if line.startswith("What gets worse in Rigged"))
    assert "Youngest player's extra wins" in said and "First player" not in said
    assert "strong player" not in said  # It falls, but only for the champion.
    tribute = next(line for line in result.findings if line.startswith("Tribute"))
    assert re.search("Better: [^.]*freedom to sail", tribute)  # It has no Currents.


def test_an_edge_that_shrinks_is_better_and_one_below_zero_is_worse():
    hobbled = {"house.gift": {"when": "turn start", "if": "age_rank == 1", "do": "you gain storm"}}
    fair = {"start_berrys": 1}
    findings = vm_sim.editions(fair, rules=RIGGED, charts=False, **SMALL).findings
    assert re.search("Better: [^.]*fairness", findings[0])
    findings = vm_sim.editions(hobbled, charts=False, **SMALL).findings
    assert re.search("Youngest player's extra wins per 100 games: from .* to −2", findings[1])


def test_the_brief_has_card_texts_and_assumptions_and_no_keys(result):
    text = text_of(result.out, until='<section id="appendix">')
    assert "Steal 3 Berrys from that opponent." in text
    assert "It takes 2 crew tokens to win, instead of 3." in text
    assert "we assumed that the first player to launch 3 crew tokens" in text
    assert "_" not in text and not [key for key in KEYS if "." in key and key in text]


def test_the_brief_fits_a_phone_and_the_width_of_a4(result):
    with opened(result.out / "report.html", WIDTHS["phone"]) as tab:
        assert tab.evaluate("document.documentElement.scrollWidth") <= WIDTHS["phone"]
        printable = round((210 - 2 * 17) / 25.4 * 96)
        tab.set_viewport_size({"width": printable, "height": 800})
        tab.emulate_media(media="print")
        assert tab.evaluate("document.documentElement.scrollWidth") <= printable


def test_the_french_brief_has_no_english_but_the_designers_names(result, tmp_path):
    french = vm_sim.editions([*FILES, RIGGED], lang="fr", out=tmp_path, **SMALL)
    assert french.tables["editions"].equals(result.tables["editions"])
    drawn = [text for figure in french.charts.values() for text, _ in written(figure)]
    text = " ".join([text_of(tmp_path), *drawn])
    own = "Petite traversée Tribut Rattrapage Rigged Gift One Piece En route pour Grand Line"
    own += " " + tomllib.loads(FILES[0].read_text("utf-8"))["pitch_fr"]

    def words(text):
        return set(re.findall(r"[^\W\d]+", re.sub(r"{\w+", "", text).lower()))

    assert words(text) <= words(" ".join([*LANGUAGES["fr"].phrases.values(), own]))
    assert not words(text) & {"the", "of", "and", "with", "game", "games", "player", "turn"}
    assert "Volez 3 Berrys à cet adversaire." in text and "« Courant »" in text
    assert not re.search(r"\d%|\d\.\d", text.replace(vm_sim.__version__, ""))
    assert not [flaws(figure) for figure in french.charts.values() if flaws(figure)]


def test_no_french_phrase_is_left_in_english():
    same = {text for name, text in ENGLISH.phrases.items() if LANGUAGES["fr"].phrases[name] == text}
    words = set(re.findall("[a-z]{2,}", re.sub(r"{\w+|<.*?>", "", " ".join(same).lower())))
    alike = "berry berrys point points kuro fruit min experts date minutes notes plus score"
    assert words <= {*alike.split()}


def test_a_stored_brief_is_rebuilt_in_the_other_language(tmp_path, capsys):
    options = ["--games", "40", "--bots", "baseline", "--out", str(tmp_path), "--json"]
    command_line.main(["editions", str(FILES[0]), "--no-charts", *options], standalone_mode=False)
    row = json.loads(capsys.readouterr().out)["tables"]["editions"][0]
    assert list(row)[:5] == ["edition", "metric", "value", "low", "high"]
    vm_sim.report(tmp_path, lang="FR")
    assert "Trop peu de parties" in text_of(tmp_path)


def test_eight_editions_with_odd_names_and_no_winner(tmp_path):
    name = "<b>$x$ & co</b> " + "a very long name " * 3
    many = [{"edition": name, "limits.rounds": rounds} for rounds in range(1, 9)]
    result = vm_sim.editions(many, out=tmp_path, **SMALL | {"games": 30})
    assert result.tables["editions"].edition.nunique() == 9
    assert "<b>" not in (tmp_path / "report.html").read_text("utf-8")
    assert "never finds a winner" in text_of(tmp_path)
    assert all("Worse: the chance of finishing" in line for line in result.findings[::2])
    assert flaws(result.charts["fairness"]) == []


def test_each_level_plays_and_an_expert_measures_skill():
    result = vm_sim.editions({"prices.card": 2}, games=20, seed=1, workers=1, charts=False)
    opinions = result.tables["opinions"]
    assert set(opinions[opinions.metric == "minutes"].bot) == {"child", "allrounder", "expert"}
    assert set(opinions[opinions.metric == "skill"].bot) == {"allrounder", "expert"}
    assert re.search("With children, .* With experts", result.findings[0])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "at least one rules file"),
        ({"files": []}, "at least one rules file"),
        ({"files": FILES * 5}, "at most 8"),
        ({"files": {"edition": "Same"}}, "changes nothing"),
        ({"files": "missing.toml"}, "does not exist"),
        ({"files": FILES, "lang": "de"}, "en or fr"),
    ],
)
def test_refusals(given, cause):
    with pytest.raises(vm_sim.InputError, match=cause):
        vm_sim.editions(**given)


def test_an_edition_that_undoes_a_real_copys_facts_gets_a_warning():
    box = {"board.size": 17, "confirmed": ["board.size"]}
    with pytest.warns(vm_sim.VmSimWarning, match=r"confirms: board\.size"):
        vm_sim.editions(FILES[0], rules=box, charts=False, **SMALL | {"games": 4})


def test_a_game_that_is_only_cut_short_is_not_praised_without_saying_so(tmp_path):
    short = {"edition": "Short", "time_up": "leader", "limits.rounds": 2}
    said = vm_sim.editions(short, out=tmp_path, charts=False, **SMALL).findings[0]
    assert "100% of games last until the final turn" in said
    assert "the safety of crew" in said
    assert "less time to lose crew and go five turns with nothing of use" in said
    long = {"edition": "Long", "launch.chance": 0.3}
    said = vm_sim.editions(long, charts=False, **SMALL).findings[0]
    assert "A longer game also leaves more time" in said and "final turn" not in said


def test_no_doubt_is_cast_on_what_is_already_known(tmp_path):
    vm_sim.editions(RIGGED | {"time_up": "leader"}, out=tmp_path, **SMALL)
    text = text_of(tmp_path)
    doubts = " ".join(re.findall(r"cannot rule out[^.]*", text))
    assert re.search("Worse: [^.]*fairness", text) and "fairness" not in doubts
    assert "finishing" not in doubts  # Every game has a winner.
