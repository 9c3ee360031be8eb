from dataclasses import replace
from math import sqrt

import numpy as np
import pytest

import vm_sim
from reports.measures.findings import Finding
from reports.measures.statistics import Estimate
from tests.reports.looking import flaws, written
from tests.vm_sim.contenders import QUICK, Clumsy
from vm_sim.commands import build_report
from vm_sim.commands.compare import EQUAL
from vm_sim.commands.compare.report import verdict_on
from vm_sim.pipeline.result import record_of

# Under QUICK. GAP_SEEN is from `games=5_000_000, seed=999`, and is good to ±0.0004.
GAP_BOTS = (Clumsy(slips=0.3), Clumsy(slips=0.322))
GAP_SEEN = 0.0200


def compare(*bots, **options):
    return vm_sim.compare(*bots, **{"set": QUICK, "seed": 1, "charts": False} | options)


def first_pairs(bots, seeds, monkeypatch):
    """The first bot's row of `pairs`, for each seed. The heatmap is cut short, for speed."""
    monkeypatch.setattr("vm_sim.commands.compare.CELL_GAMES", 4)
    for seed in range(seeds):
        result = compare(*bots, seed=seed, workers=1)
        pairs = result.tables["pairs"].set_index("bot")
        yield pairs.loc[record_of(result).settings.bots[0].name]


def test_two_random_bots_are_seldom_told_apart_though_it_stops_early(monkeypatch):
    rows = list(first_pairs(["random", "random"], 100, monkeypatch))
    verdicts = [row["verdict"] for row in rows]
    print({verdict: verdicts.count(verdict) for verdict in set(verdicts)})
    assert verdicts.count("equal") >= 95
    assert len({row["difference"] for row in rows}) > 50  # so their streams are separate


def test_a_gap_of_two_points_is_found_and_its_interval_holds(monkeypatch):
    rows = list(first_pairs(GAP_BOTS, 100, monkeypatch))
    found = sum(row["verdict"] == "better" for row in rows)
    covered = sum(row["low"] <= GAP_SEEN <= row["high"] for row in rows)
    print({"found": found, "covered": covered})
    assert found >= 95 and covered >= 95


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.002, 0.009, "equal"),
        (-0.01, 0.01, "equal"),
        (0.002, 0.011, "better"),
        (-0.03, -0.001, "worse"),
        (-0.001, 0.011, "undecided"),
        (np.nan, np.nan, "undecided"),
    ],
)
def test_equal_takes_precedence(low, high, verdict):
    pair = Finding.of(Estimate(0.0, low, high), EQUAL)
    assert verdict_on(pair) == verdict
    assert pair.is_settled == (verdict != "undecided")


@pytest.mark.parametrize(("bots", "players"), [(2, 4), (3, 4), (4, 4), (5, 2), (8, 4), (3, 5)])
def test_any_number_of_bots_is_ranked_by_how_seldom_they_slip(bots, players):
    slips = np.linspace(0.8, 0, bots).round(2)
    rules = QUICK | {"players": players, "islands.meat": 2}
    tables = compare([Clumsy(slips=each) for each in slips], games=5_000, set=rules).tables
    ranking, pairs = tables["ranking"].set_index("bot"), tables["pairs"]
    assert list(ranking.index) == [f"Clumsy:slips={each}" for each in slips[::-1]]
    assert ranking["appearances"].nunique() == 1
    assert ranking["win_rate"].mean() == pytest.approx(1 / players)
    rates = ranking["win_rate"]
    expected = pairs["bot"].map(rates) - pairs["opponent"].map(rates)
    assert len(pairs) == len(tables["alone"]) == bots * (bots - 1)
    assert pairs["difference"].to_numpy() == pytest.approx(expected.to_numpy())
    assert ((pairs["verdict"] == "better") == (pairs["low"] > 0)).all()


def test_games_are_rounded_up_to_whole_cycles_and_it_says_so():
    result = compare("baseline,random", "child", "raider", games=100)
    assert result.tables["ranking"]["appearances"].tolist() == [120] * 4  # 5 times 4! orders
    assert "120 games (100, rounded up" in result.findings[-1]


def test_a_bot_equals_its_twin_but_few_games_do_not_prove_it():
    few, enough = (compare("baseline", "baseline", games=games) for games in (60, None))
    assert few.tables["pairs"]["verdict"].tolist() == ["undecided"] * 2
    assert enough.tables["pairs"]["verdict"].tolist() == ["equal"] * 2
    assert enough.findings[0] == "baseline and baseline #2 are equal, to within 1 point."
    assert "2,500 games, of a budget of 320,000" in enough.findings[-1]


def test_a_spent_budget_is_owned_up_to(monkeypatch):
    monkeypatch.setattr("vm_sim.commands.compare.FIRST_APPEARANCES", 8)
    result = compare("random", "random")
    assert "512 games, which is the whole budget. Still undecided: 1 pair" in result.findings[-1]


def test_the_heatmap_has_the_lone_bot_in_its_rows():
    result = compare(Clumsy(slips=1), "baseline", games=400, charts=True)
    alone = result.tables["alone"].set_index("bot")
    assert alone["win_rate"].to_dict() == {"baseline": 1, "Clumsy:slips=1.0": 0}
    cells = result.charts["heatmap"].axes[0].images[0].get_array()
    assert cells.tolist() == [[None, 100], [0, None]]


def test_a_planted_cycle_is_told_and_a_plain_order_is_not():
    result = compare([Clumsy(slips=each) for each in (0, 0.3, 0.6)], games=2_000)
    assert any("No cycle" in finding for finding in result.findings)
    record = record_of(result)
    up, down = record.arms["3 among 1"], record.arms["1 among 3"]
    swapped = {
        "3 among 1": replace(up, tallies=down.tallies),
        "1 among 3": replace(down, tallies=up.tallies),
    }
    findings = build_report(replace(record, arms={**record.arms, **swapped})).findings
    assert any("Clumsy:slips=0.6 beats a table of Clumsy:slips=0.0." in each for each in findings)


def test_the_interval_of_a_difference_matches_its_spread_over_seeds():
    rows = [compare(*GAP_BOTS, games=1_000, seed=seed).tables["pairs"] for seed in range(40)]
    rows = [table.set_index("bot").loc["Clumsy:slips=0.3"] for table in rows]
    errors = np.mean([(row["high"] - row["low"]) / 4 for row in rows])
    spread = np.std([row["difference"] for row in rows], ddof=1)
    assert spread / errors == pytest.approx(1, abs=3 / sqrt(2 * 39))


def test_unfinished_games_are_flagged():
    result = compare("baseline", "random", games=200, set={"limits.rounds": 1})
    assert "100.0% of the ranking's games never finished" in result.caveats[0]


def test_bots_that_never_finish_a_game_are_not_called_equal():
    result = compare("baseline", "random", set={"limits.rounds": 1})
    assert result.findings[0] == "Too many games are unfinished to tell baseline from random."


def test_bots_that_equal_the_first_are_not_said_to_equal_each_other():
    assert compare("baseline", "baseline", "baseline").findings[0] == (
        "baseline is equal with each of baseline #2 and baseline #3, to within 1 point."
    )


@pytest.mark.parametrize(("bots", "games"), [(2, 1), (12, 100)])
def test_charts_are_legible_with_long_names(tmp_path, bots, games):
    file = tmp_path / "long.toml"
    file.write_text(f'name = "$très$ {"longue <b> " * 7}"\nfrom = "baseline"', "utf-8")
    others = [Clumsy(slips=each / 20) for each in range(bots - 1)]
    for figure in compare(file, others, games=games, charts=True).charts.values():
        assert flaws(figure) == []
        assert any("$très$" in text for text, _ in written(figure))


def test_it_resumes_to_the_same_tables(tmp_path):
    compare("random", "child", games=500, out=tmp_path)
    resumed = vm_sim.compare(games=1_500, out=tmp_path, resume=True, charts=False, workers=2)
    for name, table in compare(bots="random,child", games=1_500, workers=1).tables.items():
        assert resumed.tables[name].equals(table)


@pytest.mark.parametrize(
    ("bots", "options", "message"),
    [
        ([], {}, "at least two"),
        (["baseline"], {}, "at least two"),
        (["baseline"], {"bots": "random"}, "Keep one list"),
        (["baseline", "random"], {"fixed_seats": True}, "takes no fixed_seats"),
        (["baseline"] * 101, {}, "100 bots"),
    ],
)
def test_bad_input_is_refused(bots, options, message):
    with pytest.raises(vm_sim.InputError, match=message):
        compare(*bots, **options)


def test_no_interval_passes_what_a_bot_can_win():
    tables = compare("champion", "random", games=200, set=None).tables
    best, lead = tables["ranking"].iloc[0], tables["pairs"].iloc[0]
    # It holds two of four seats, and won all 200 games, which are 100 deals: Wilson's, halved.
    assert (best.win_rate, best.high) == (0.5, 0.5)
    assert best.low == pytest.approx(100 / (100 + 1.96**2) / 2, rel=1e-4)
    assert lead.low < lead.difference == lead.high == 0.5
    assert tables["pairs"].low.min() == -0.5
