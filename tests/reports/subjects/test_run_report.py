from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from simulator.basics.errors import InputError
from simulator.engine.chunks import play_chunk
from strategies.loading.binding import bind
from tests.reports.playing import NOBODY_WINS, named, run_record
from vm_sim.commands import build_report

RATES = ["appearances", "wins", "win_rate", "low", "high"]
MIXED = [named(kind, kind) for kind in ("baseline", "random", "gunner", "raider")]


def with_tallies(record, tallies):
    return replace(record, arms={"run": replace(record.arms["run"], tallies=tallies)})


def findings_of(record):
    return " ".join(build_report(record).findings)


def test_the_tables_have_the_promised_columns():
    tables = build_report(run_record(100)).tables
    promised = {
        "seats": ["seat", *RATES],
        "bots": ["bot", *RATES],
        "ages": ["age_rank", *RATES],
        "length": ["unit", "mean", "low", "high", "sd", "p5", "p50", "p95", "p99", "max"],
        "events": ["event", "per_game", "total"],
        "economy": ["resource", "flow", "kind", "per_game", "total", "words"],
    }
    assert {name: list(tables[name]) for name in promised} == promised
    counted = {"explorations", "fights", "fights_won", "launches", "hits", "decisions"}
    assert counted <= set(tables["events"]["event"])


def test_the_tables_agree_with_the_games_one_by_one():
    record = run_record(500, {"limits.rounds": 40}, MIXED)
    games = play_chunk(record.arms["run"].arm, 1, range(500), bind, keep_games=True).games
    report, winners = build_report(record), games["winner_seat"]
    turns = np.sort(games["turns"][winners > 0])
    assert 0 < report.unfinished == 500 - len(turns)
    seats = report.tables["seats"]
    assert seats["win_rate"].tolist() == [np.mean(winners == seat) for seat in (1, 2, 3, 4)]
    length = report.tables["length"].set_index("unit")
    expected = {"mean": turns.mean(), "sd": turns.std(ddof=1), "max": turns.max()}
    expected |= {f"p{p}": turns[ceil(len(turns) * p / 100) - 1] for p in (5, 50, 95, 99)}
    for unit, turns_in_one in (("turns", 1), ("rounds", 4)):
        found = (length.loc[unit, list(expected)] * turns_in_one).to_dict()
        assert found == pytest.approx(expected)
    minutes, found = np.sort(games["minutes"][winners > 0]), length.loc["minutes"]
    assert [found["mean"], found["max"]] == pytest.approx([minutes.mean(), minutes.max()])
    bin_width = 0.01  # The rest come from a histogram, whose bins are this share of their value.
    for p in (5, 50, 95, 99):
        exact = minutes[ceil(len(minutes) * p / 100) - 1]
        assert found[f"p{p}"] == pytest.approx(exact, rel=bin_width)
    assert found["sd"] == pytest.approx(minutes.std(ddof=1), abs=bin_width / 2 * minutes.max())
    histogram = report.tables["length_histogram"]
    assert np.repeat(histogram["turns"], histogram["games"]).tolist() == turns.tolist()
    held = sum(games[f"seat{seat}_cards"].mean() for seat in (1, 2, 3, 4))
    assert report.tables["card_use"]["left_in_hand"].sum() == pytest.approx(held)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"start_berrys": 7, "start_meat": 2, "launch.meat": 2},
        {"ending": "collect"},
        NOBODY_WINS,
    ],
)
def test_the_books_balance_exactly(changes):
    tables = build_report(run_record(300, changes, MIXED)).tables
    for resource in ("berrys", "meat"):
        books = tables["economy"].query(f"resource == '{resource}'").groupby("kind")["total"].sum()
        assert books["source"] == books["sink"] + books["held"] > 0
    bought = tables["purchases"].set_index("item")
    prices = (bought["berrys_per_game"] / bought["per_game"]).to_dict()
    assert prices == pytest.approx({"cards": 3, "meat": 4, "launchers": 5})
    cards = tables["card_use"]
    assert cards["drawn"].tolist() == pytest.approx(cards["played"] + cards["left_in_hand"])


def test_holdings_are_per_player():
    nobody_eats = {"ending": "collect", "start_meat": 5, "islands.meat": 0, "deck.steal_meat": 0}
    holdings = build_report(run_record(200, nobody_eats)).tables["holdings"]
    assert set(holdings["winners_meat"]) == set(holdings["losers_meat"]) == {5}


def test_rounds_past_the_kept_ones_are_pooled():
    report = build_report(run_record(40, {"launch.chance": 0.01, "launch.floor": 0.01}))
    assert report.tables["holdings"].query("and_later")["round"].tolist() == [201]


def test_a_stored_run_brings_its_own_cards_and_events():
    record = run_record(50)
    tallies = {
        name.replace("cards.storm.", "cards.kraken.").replace("storms_", "krakens_"): tally
        for name, tally in record.arms["run"].tallies.items()
    }
    tables = build_report(with_tallies(record, tallies)).tables
    assert {"kraken", "storm"} & set(tables["card_use"]["card"]) == {"kraken"}
    assert "krakens_raised" in set(tables["events"]["event"])


def test_the_order_of_stored_tallies_changes_nothing():
    record = run_record(50)
    backwards = with_tallies(record, dict(reversed(record.arms["run"].tallies.items())))
    expected = build_report(record).tables
    for name, table in build_report(backwards).tables.items():
        assert_frame_equal(table, expected[name])


@pytest.mark.parametrize(
    ("wins", "said"),
    [
        ([260, 250, 250, 240], "1.0 points over a fair share: too small to notice at the table"),
        ([270, 250, 240, 240], "2.0 points over a fair share: it takes more games"),
        ([220, 260, 260, 260], "3.0 points under a fair share: enough to notice"),
        ([400, 200, 200, 200], "15.0 points over a fair share: large enough to matter"),
        ([250, 250, 350, 150], "The best seat wins 20.0 points (20.0 to 20.0) more than the worst"),
        ([20, 0, 0, 0], "1.5 points over a fair share: too many games are unfinished to judge"),
    ],
)
def test_a_finding_gives_its_size_and_whether_that_matters(wins, said):
    record = run_record(64)
    each_batch = {"games": 1000, "unfinished": 1000 - sum(wins), "seat_wins": wins}
    planted = {name: np.array([count] * 64) for name, count in each_batch.items()}
    planted["turns_squared"] = np.full(64, 10**8)
    played = replace(record.arms["run"], deals=64_000, tallies=record.arms["run"].tallies | planted)
    assert said in findings_of(replace(record, arms={"run": played}))


def test_a_tiny_run_judges_nothing():
    assert findings_of(run_record(5, bots=MIXED)) == "5 finished games: too few to judge who wins."


def test_a_fluke_in_a_small_run_gets_no_verdict():
    # The youngest truly wins 26.2%.
    said = "25.0 points over a fair share: it takes more games"
    assert f"The youngest wins 50.0% (29.9 to 70.1%), {said}" in findings_of(run_record(20))


def test_twins_are_seldom_ranked():
    twins = [named(name) for name in "abcd"]
    said = [findings_of(run_record(100, {"ending": "collect"}, twins, seed=n)) for n in range(40)]
    assert sum("The best bot" in findings for findings in said) <= 2
    assert not any("too small to notice" in findings for findings in said)


def test_a_better_bot_is_named():
    said = findings_of(run_record(300, {"players": 2}, MIXED[:2]))
    assert said.startswith("The best bot, baseline, wins")


def test_mixed_bots_in_fixed_seats_give_no_verdict_on_seats():
    report = build_report(run_record(500, bots=MIXED, fixed_seats=True))
    assert "Seat 1" not in " ".join([*report.findings, report.charts["win_rates"].title])
    assert "--fixed-seats" in report.caveats[0]
    assert "Seat 1 wins" in findings_of(run_record(500, fixed_seats=True))


@pytest.mark.parametrize(("rounds", "flagged"), [(30, True), (70, False)])
def test_unfinished_games_are_shown_and_many_flag_the_lengths(rounds, flagged):
    report = build_report(run_record(2000, {"limits.rounds": rounds}))
    assert f"{report.unfinished:,} of 2,000 games" in " ".join(report.findings)
    assert ("Lengths cover only finished games" in " ".join(report.caveats)) == flagged
    assert report.charts["length"].title.startswith("A game that finishes") == flagged


@pytest.mark.parametrize("command", ["juggle", "..page", "run.tables", ""])
def test_an_unknown_command_is_refused(command):
    record = run_record(1)
    with pytest.raises(InputError, match="no report for the command"):
        build_report(replace(record, settings=replace(record.settings, command=command)))


def test_the_manual_lists_every_table_and_column():
    lines = (Path(__file__).parents[3] / "docs" / "tables.md").read_text("utf-8").splitlines()
    for name, table in build_report(run_record(1)).tables.items():
        columns = ", ".join(f"`{column}`" for column in table)
        assert any(line.startswith(f"| `{name}` |") and columns in line for line in lines), name
