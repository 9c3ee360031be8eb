"""Rules at the limits play correctly, and rules just past them are refused."""

import json

import pandas as pd
import pytest

import vm_sim

REWARDS = ["berrys", "cards", "meat", "fight", "theft", "voucher"]
CARDS = ["storm", "steal_berrys", "steal_crew", "steal_meat", "recruit", "earthquake", "current"]
FACES = ["berrys", "bones", "cards", "flag", "fruit", "ship", "kuro"]
LARGEST = {
    "players": 6,
    "start_berrys": 1_000,
    "start_meat": 1_000,
    "board": {"size": 64},
    "islands": dict.fromkeys(["berrys", "cards", "kuro", "meat"], 8),
    "deck": dict.fromkeys(CARDS, 28) | {"voucher": 27, "mirror": 27},
    "prices": {"card": 1, "meat": 1_000, "launcher": 1_000},
    "spinner": {"faces": [0, *range(938, 1_001)]},
    "wheel": dict.fromkeys(FACES, 1_000),
    "rewards": dict.fromkeys(REWARDS, 1_000),
    "launch": {"meat": 1_000, "per_turn": 1_000},
    "limits": {"actions": 1_000, "rounds": 10_000},
}


def played(folder, rules, **options):
    """Its tables and rows, once the books are seen to balance and to agree with the rows."""
    result = vm_sim.simulate(
        rules=rules, seed=1, charts=False, keep_games=True, out=folder, **options
    )
    economy, rows = result.tables["economy"], pd.read_parquet(folder / "games")
    assert (economy.total >= 0).all()
    for resource, flows in economy.groupby("resource"):
        totals = flows.groupby("kind").total.sum()
        held = rows.filter(regex=rf"seat\d_{resource}")
        assert totals["source"] == totals["sink"] + totals["held"]
        assert totals["held"] == held.sum().sum() and held.min().min() >= 0
    assert result.tables["seats"].wins.sum() + result.unfinished == result.games == len(rows)
    return result, rows


@pytest.mark.parametrize("bots", [None, "random"])
def test_the_books_balance_with_everything_at_its_limit(tmp_path, bots):
    result, rows = played(tmp_path, LARGEST, games=12, bots=bots)
    economy = result.tables["economy"].set_index(["resource", "flow"]).per_game
    assert economy["berrys", "at_start"] == economy["meat", "at_start"] == 6_000
    assert rows.filter(like="_cards").sum(axis=1).between(0, 250).all()


def test_vouchers_that_pay_for_themselves_pass_32_bits(tmp_path):
    """With only Vouchers and no crew, `baseline` buys and plays one 500 times in every turn."""
    rules = {
        "players": 2,
        "start_berrys": 1_000,
        "deck": dict.fromkeys([*CARDS, "mirror"], 0),
        "wheel": dict.fromkeys(FACES, 0) | {"bones": 1},
        "prices.card": 1,
        "rewards.voucher": 1_000,
        "limits": LARGEST["limits"],
    }
    _, rows = played(tmp_path, rules, games=1, bots="baseline")
    fortune = 1_000 + 10_000 * 500 * (1_000 - 1)
    assert fortune > 2**32
    assert list(rows.loc[0, ["seat1_berrys", "seat2_berrys"]]) == [fortune, fortune]


def test_games_that_nobody_can_win_are_counted_and_have_no_length(tmp_path):
    rules = {"players": 6, "launch.per_turn": 0, "limits.rounds": 10_000}
    result, rows = played(tmp_path, rules, games=3)
    assert list(rows.turns) == [60_000] * 3 and rows.winner_seat.isna().all()
    answer = json.loads(result.to_json())
    assert answer["unfinished"] == 3
    assert {row["win_rate"] for row in answer["tables"]["seats"]} == {0}
    assert {row["mean"] for row in answer["tables"]["length"]} == {None}
    assert "3 unfinished" in result.summary()


@pytest.mark.parametrize(
    "change",
    [
        "players=7",
        "board.size=65",
        "islands.kuro=9",
        "deck.mirror=28",
        "spinner.faces=" + ",".join(["1"] * 65),
        "limits.rounds=10001",
        "limits.actions=1001",
        "rewards.voucher=1001",
        "wheel.flag=1001",
        "prices.card=0",
    ],
    ids=lambda change: change[:20],
)
def test_one_step_past_a_limit_is_refused(change):
    with pytest.raises(vm_sim.InputError, match=change.partition("=")[0].partition(".")[0]):
        vm_sim.simulate(rules=LARGEST, set=change)
