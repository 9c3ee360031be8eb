"""--ages and --dexterity. A player of dexterity 0 never hits, and so never wins."""

from math import sqrt

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import vm_sim

FAMILY = {"bots": "child,baseline,baseline,baseline", "ages": "6,35,36,37"}
ONE_CLUMSY = {"bots": "baseline", "ages": [35, 6, 36, 37], "dexterity": [1, 0, 1, 1]}
QUICK = {"seed": 1, "workers": 1, "charts": False}


def simulate(games=480, **options):
    return vm_sim.simulate(games=games, **QUICK, **options)


def test_values_follow_their_player_through_the_seatings(tmp_path):
    tables = simulate(**ONE_CLUMSY, out=tmp_path, keep_games=True).tables
    assert (tables["ages"].wins > 0).tolist() == [False, True, True, True]
    assert (tables["people"].wins > 0).tolist() == [True, False, True, True]
    assert tables["seats"].wins.min() > 60 and tables["bots"].bot.tolist() == ["baseline"]
    rows = pd.read_parquet(tmp_path / "games")
    for seat in (1, 2, 3, 4):
        clumsy = rows[rows[f"seat{seat}_dexterity"] == 0]
        assert len(clumsy) == 120 and set(clumsy[f"seat{seat}_age"]) == {6}
        assert not clumsy[f"seat{seat}_crew_aboard"].any()
    assert rows.minutes.mean() == pytest.approx(tables["length"]["mean"][2])


def test_a_value_stays_with_its_bot():
    tables = simulate(**FAMILY).tables
    assert tables["ages"].wins[0] == tables["bots"].wins[0] == tables["people"].wins[0] > 0
    assert tables["bots"].appearances.tolist() == [480, 3 * 480]


def test_in_fixed_seats_they_keep_their_order_and_seats_are_not_judged():
    result = simulate(**ONE_CLUMSY, fixed_seats=True)
    assert (result.tables["seats"].wins > 0).tolist() == [True, False, True, True]
    assert "no verdict on seats" in " ".join(result.findings)


def test_equal_ages_are_ordered_by_lot():
    wins = simulate(2_400, **ONE_CLUMSY | {"ages": [6, 6, 36, 37]}).tables["ages"].wins
    assert abs(wins[0] - wins[1]) < 4 * sqrt(wins[0] + wins[1])


def test_usual_values_change_no_game():
    plain, same = simulate(bots="baseline"), simulate(bots="baseline", ages=9, dexterity="1,1,1,1")
    for name in ("seats", "ages", "events"):
        assert_frame_equal(plain.tables[name], same.tables[name])


@pytest.mark.parametrize(("dexterity", "chance"), [(0.5, 0.3), (2, 1)])
def test_dexterity_multiplies_the_hit_chance(dexterity, chance):
    rules = {"launch": {"chance": 0.6, "falloff": 0}}
    events = simulate(bots="baseline", rules=rules, dexterity=dexterity).tables["events"]
    hits, launches = events.set_index("event").total[["hits", "launches"]]
    assert abs(hits / launches - chance) <= 4 * sqrt(chance * (1 - chance) / launches)


def test_a_game_and_a_replay_seat_them_as_the_run_did(tmp_path):
    people = FAMILY | {"dexterity": np.array([0.5, 1, 0.8, 1])}
    simulate(30, **people, out=tmp_path, keep_games=True)
    row = pd.read_parquet(tmp_path / "games").iloc[13]
    game = vm_sim.Game(seed=1, game=13, **people)
    seated = [row[f"seat{seat}_dexterity"] for seat in (1, 2, 3, 4)]
    assert [player.dexterity for player in game.view.players] == seated
    while not game.over:
        game.play(game.ask())
    assert (game.winner + 1, game.turns) == (row.winner_seat, row.turns)
    told = vm_sim.replay(tmp_path, game=13)
    assert f"wins in {row.turns} turns" in told and told == vm_sim.replay(seed=1, game=13, **people)


def test_they_are_stored_with_the_run(tmp_path):
    simulate(100, **ONE_CLUMSY, out=tmp_path)
    with pytest.raises(vm_sim.InputError, match="--ages was"):
        simulate(200, ages="1,2,3,4", out=tmp_path, resume=True)
    resumed = simulate(200, out=tmp_path, resume=True)
    assert_frame_equal(resumed.tables["people"], simulate(200, **ONE_CLUMSY).tables["people"])
    assert "ages 35, 6, 36, 37" in vm_sim.report(tmp_path, charts=False).summary()


def test_other_commands_seat_them_too():
    options = QUICK | ONE_CLUMSY | {"games": 240}
    changes = vm_sim.diff({"prices.card": 2}, **options).tables["changes"].set_index("metric")
    assert changes.loc["youngest_edge", ["before", "after"]].tolist() == pytest.approx([-0.25] * 2)
    audit = vm_sim.audit(only="turn_order,players", **options)
    assert audit.failed and "only to the runs of 4 players" in " ".join(audit.caveats)
    ranking = vm_sim.compare("raider", "random", dexterity="0,1", games=48, **QUICK).tables[
        "ranking"
    ]
    assert ranking.set_index("bot").win_rate["raider"] == 0


@pytest.mark.parametrize(
    ("options", "remarked"),
    [({"bots": FAMILY["bots"]}, True), (FAMILY, False), ({"bots": "child"}, False)],
)
def test_a_child_among_others_need_not_be_the_youngest(options, remarked):
    assert ("youngest is drawn at random" in " ".join(simulate(4, **options).caveats)) == remarked


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ages": "6,9"}, "--ages has 2 values, but there are 4 players"),
        ({"dexterity": 0.5}, "--dexterity has 1 value, but there are 4 players"),
        ({"ages": "6,nine,35,38"}, 'cannot hold "nine"'),
        ({"ages": "6,,35,38"}, 'cannot hold ""'),
        ({"ages": [6, -1, 35, 38]}, "from 1 to 120"),
        ({"ages": {6, 9, 35, 38}}, "for each player"),
        ({"dexterity": "70,100,100,100"}, "from 0 to 10"),
        ({"dexterity": [float("nan"), 1, 1, 1]}, "cannot hold nan"),
        ({"dexterity": []}, "--dexterity 0.6,0.8,1,1"),
    ],
)
def test_bad_values_are_refused(options, message):
    with pytest.raises(vm_sim.InputError, match=message):
        simulate(**options)


def test_a_value_for_each_seat_fixes_the_player_count():
    with pytest.raises(vm_sim.InputError, match="cannot be combined with players=3"):
        vm_sim.sweep("players=3..4", ages="6,9,35,38", games=10, **QUICK)
