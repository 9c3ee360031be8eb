"""What diff, sweep, sensitivity, readings and tune have in common."""

import json
import logging
import re

import pytest

import vm_sim
from simulator.rules.keys import KEYS
from tests.reports.looking import flaws
from tests.vm_sim.changed_rules import BASELINE, NOBODY_WINS
from vm_sim.cli import vm_sim as group

FEW_DOUBTS = {"confirmed": [key for key in KEYS if key not in ("ending", "spinner.faces")]}
CALLS = {
    "diff": {"change": "prices.card=2"},
    "sweep": {"vary": "spinner.faces=[1,2],[3,4,5]"},
    "sensitivity": {"vary": "launch.chance,players"},
    "readings": {"rules": FEW_DOUBTS},
    "tune": {"target": "turns=100..115", "vary": "prices.meat"},
}
# tune plays so many games in each run of two audits, to check its pick.
GAMES = dict.fromkeys(CALLS, 240) | {"tune": 24}
COLUMNS = {
    "diff": ("changes", "metric before after difference low high"),
    "sweep": ("sweep", "spinner.faces metric value low high"),
    "sensitivity": ("sensitivity", "key metric effect low high"),
    "readings": ("readings", "reading finding value low high holds"),
    "tune": ("targets", "metric target_low target_high value low high met"),
}
TWO_BOTS = "--bots baseline,random"
REFUSED = {
    "diff": "needs --change",
    "diff --change prices.card=3": "changes nothing .* already have prices.card=3",
    "diff --change board.size=5": "With board.size=5: 12 islands can hardly be laid",
    "diff --against nowhere.toml": "nowhere.toml",
    f"diff --change players=3 {TWO_BOTS}": "a bot for each of 2 seats",
    "sweep": "needs --vary",
    "sweep --vary players=6..2": "reversed",
    "sweep --vary players=3..3": "empty",
    "sweep --vary players=2..3 --metric minuts": "Did you mean minutes",
    "sweep --vary board.size=15,5": "With board.size=5",
    "sweep --vary players=2..3 --vary players=4..5": "more than once",
    "sweep --vary players=2..3 --vary start_meat=0..1 --vary start_berrys=0..1": "one key or two",
    "sweep --vary start_meat=0..100 --vary start_berrys=0..99": "this one has 10,100",
    "sweep --vary start_meat=0..1000 --metric minutes_p95": "too much memory",
    f"sweep --vary players=2..3 {TWO_BOTS}": "a bot for each of 2 seats",
    f"sweep --vary start_meat=0,1 --metric seat_spread {TWO_BOTS} --fixed-seats": "fixed seats",
    "sensitivity --vary ending": "no low and high",
    "sensitivity --vary prices.crad": "Did you mean prices.card",
    "sensitivity --vary board.size=5..15": "With board.size=5",
    "sensitivity --vary board.gap": "Nothing can move",
    "readings --threshold seat=1": "no threshold called",
    "tune": "needs --target",
    "tune --target minuts=1..2": "Did you mean minutes",
    "tune --target turns=90..80": "reversed",
    "tune --target turns=1..2 --target turns=3..4": "more than once",
    "tune --target comeback=30..40": "Write a share as",
    "tune --target unfinished=0.1..0.5": "always keeps unfinished",
    "tune --target turns=1..2 --vary limits.rounds": "never moves limits.rounds",
    "tune --target turns=1..2 --vary seconds-per-turn=1..9": "never moves seconds_per_turn",
    "tune --target turns=1..2 --for-players 1..3": "--for-players takes counts.*2 to 6",
    "tune --target turns=1..2 --for-players 2,3 --vary players": "Take players out of --vary",
    f"tune --target turns=1..2 --for-players 2,3 {TWO_BOTS}": "a bot for each of 2 seats",
    "tune --target turns=1..2 --vary players --ages 6,9,35,38": "--ages names one for each seat",
    "tune --target turns=1..2 --allow exploit": "Did you mean exploits",
    "tune --target turns=1..2 --vary board.size=4..6": "With board.size=6",
    f"tune --target turns=1..2 --vary players {TWO_BOTS}": "--bots names one for each seat",
}


def call(command, **options):
    usual = CALLS[command] | BASELINE | {"games": GAMES[command]}
    return getattr(vm_sim, command)(**usual | options)


def tables(result):
    return json.loads(result.to_json())["tables"]


@pytest.mark.parametrize("command", CALLS)
def test_it_announces_repeats_resumes_and_is_rebuilt(command, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "vm_sim"):
        first = call(command, out=tmp_path, workers=2)
    at_most, games = re.search(r"Playing (up to )?([\d,]+) games", caplog.text).groups()
    planned = int(games.replace(",", ""))
    assert first.games < planned if at_most else first.games == planned
    name, columns = COLUMNS[command]
    assert set(columns.split()) <= set(first.tables[name].columns)
    assert command != "tune" or len(first.tables["shortlist"])
    assert tables(call(command, workers=1)) == tables(first)
    assert tables(call(command, seed=2)) != tables(first)
    assert tables(vm_sim.report(tmp_path, charts=False)) == tables(first)
    more = 2 * GAMES[command]
    longer = getattr(vm_sim, command)(out=tmp_path, resume=True, games=more, charts=False)
    assert tables(longer) == tables(call(command, games=more))


@pytest.mark.parametrize("options", [{}, {"games": 1}, {"set": NOBODY_WINS}], ids=str)
@pytest.mark.parametrize("command", CALLS)
def test_charts_and_screen_are_legible(command, options):
    result = call(command, charts=True, **options)
    assert result.charts
    assert {name: flaws(figure) for name, figure in result.charts.items()} == {
        name: [] for name in result.charts
    }
    screen = result.summary(80)
    assert max(map(len, screen.splitlines())) <= 80
    assert not re.search(r"\b(nan|inf)\b", screen)


@pytest.mark.parametrize(("typed", "message"), REFUSED.items())
def test_bad_input_is_refused_before_anything_is_written(typed, message, tmp_path):
    with pytest.raises(vm_sim.InputError, match=message):
        group.main([*typed.split(), "--out", str(tmp_path / "out")], standalone_mode=False)
    assert not (tmp_path / "out").exists()
