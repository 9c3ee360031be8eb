from pathlib import Path

import pandas as pd
import pytest

import vm_sim
from tests.reports.playing import AWKWARD_NAME

EDITIONS = sorted((Path(__file__).parents[2] / "editions").glob("*.toml"))
QUICK = {"games": 200, "bots": "baseline", "seed": 1, "workers": 1, "charts": False}
WAGES = {
    "name": AWKWARD_NAME,
    "when": "turn start",
    "target": "next",
    "do": ["you gain 5 berrys", "you lose 2 berrys", "you give 1 berry"],
}


@pytest.mark.parametrize("edition", EDITIONS, ids=lambda path: path.stem)
def test_the_books_balance_and_the_printed_rows_stay(edition):
    tables, printed = (vm_sim.simulate(rules=each, **QUICK).tables for each in (edition, None))
    for _, flows in tables["economy"].groupby("resource"):
        books = flows.groupby("kind")["total"].sum()
        assert books["source"] == books["sink"] + books["held"]
    assert set(printed["economy"].flow) < set(tables["economy"].flow)
    assert set(printed["events"].event) < set(tables["events"].event)
    events = tables["events"].set_index("event").total
    landings = events["explorations"] + events["further_spins"]
    assert tables["wheel"].total.sum() == landings


def test_each_step_of_an_effect_is_a_flow_under_its_name(tmp_path):
    result = vm_sim.simulate(
        rules={"house": {"wages": WAGES}}, out=tmp_path, **QUICK | {"charts": True}
    )
    turns = result.tables["events"].set_index("event").total["turns"]
    flows = result.tables["economy"].query("flow.str.endswith('wages')")
    assert flows[["flow", "kind", "total"]].values.tolist() == [
        ["from_house_wages", "source", 5 * turns],
        ["lost_to_house_wages", "sink", 2 * turns],
        ["moved_by_house_wages", "transfer", turns],
    ]
    assert result.tables["house_rules"][["name", "total"]].values.tolist() == [
        [AWKWARD_NAME, turns]
    ]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;b&gt;=1+1 $x$ [red]" in page and "<b>=1" not in page


def test_kept_games_count_six_kinds_of_crew(tmp_path):
    vm_sim.simulate(set={"crew.kinds": 6}, out=tmp_path, keep_games=True, **QUICK)
    rows = pd.read_parquet(tmp_path / "games").query("winner_seat == 2")
    assert set(rows.seat2_crew_aboard) == {6}


@pytest.mark.parametrize(
    "command",
    [vm_sim.simulate, lambda **options: vm_sim.sweep("prices.card=2,3", metric="turns", **options)],
    ids=["run", "sweep"],
)
@pytest.mark.parametrize(("step", "warned"), [("you spin again", True), ("ship moves 1", False)])
def test_effects_that_were_cut_short_are_warned_of(command, step, warned):
    rules = {"faces": {"whirl": {"do": step}}, "wheel": {"whirl": 100}, "limits": {"rounds": 5}}
    assert ("cut short" in " ".join(command(rules=rules, **QUICK).caveats)) == warned


def test_a_run_says_how_many_games_went_to_the_leader():
    rules = {"time_up": "leader", "limits.rounds": 2}  # Nobody launches three tokens in two turns.
    said = [line for line in vm_sim.simulate(rules=rules, **QUICK).findings if "leader" in line]
    assert len(said) == 1 and said[0].startswith("200 of 200 games, 100.0%")
    assert said[0].endswith("after 2 rounds.")


def test_games_won_before_the_first_turn_have_no_share_of_turns():
    rules = {"ending": "collect", "house.crew": {"when": "game start", "do": "you gain 99 crew"}}
    result = vm_sim.simulate(rules=rules, **QUICK)
    assert result.tables["length"].set_index("unit").loc["turns", "max"] == 0
    assert "nan" not in " ".join(result.findings)


@pytest.mark.parametrize(("step", "warnings"), [("you spin again", 1), ("you fight", 0)])
def test_a_loop_is_warned_of_once_while_games_are_still_being_played(step, warnings, caplog):
    rules = {"faces.loop.do": step, "wheel.loop": 1000, "limits.rounds": 3}
    vm_sim.simulate(rules=rules, **QUICK | {"games": 2_000})
    assert sum("Loop can set itself off" in line for line in caplog.messages) == warnings


def test_the_assumed_ending_includes_a_win_on_time():
    result = vm_sim.simulate(rules={"time_up": "leader", "limits.rounds": 12}, **QUICK)
    assert "wins, or else the leader after 12 rounds." in " ".join(result.caveats)
