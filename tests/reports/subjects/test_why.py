"""The tables that say why agree with the events of the same games, counted one by one."""

from pathlib import Path

import pytest

import vm_sim

GAMES = 240  # Every seating of four comes up ten times.
BOTS = ["gunner", "homebody", "child", "raider"]
SAME = {"games": GAMES, "seed": 3, "workers": 1, "bots": BOTS}
MECHANISMS = Path(__file__).parents[2] / "mechanisms"
SETBACKS = ["tokens_forfeited", "tokens_stolen", "tokens_sunk"]


@pytest.fixture(scope="module")
def tables():
    return vm_sim.simulate(**SAME, fixed_seats=True, charts=False).tables


@pytest.fixture(scope="module")
def events():
    return vm_sim.events(**SAME, fixed_seats=True)


def by_seat(events, *names, whose="seat"):
    sums = events[events["event"].isin(names)].groupby(whose)["amount"].sum()
    return [sums.get(seat, 0) / GAMES for seat in (1, 2, 3, 4)]


def test_a_profile_counts_that_bots_own_events(tables, events):
    profiles = tables["profiles"].pivot_table(index="event", columns="bot", values="per_game")
    assert {"launches", "hits", "attacks", "cards_bought", *SETBACKS} <= set(profiles.index)
    for event, row in profiles[BOTS].iterrows():
        assert row.tolist() == pytest.approx(by_seat(events, event)), event


def test_each_players_evening_is_counted_for_that_player(tables, events):
    found = tables["feel_by_player"].groupby("metric")["value"].apply(list)
    assert found["attacks_suffered"] == pytest.approx(
        by_seat(events, "attacks", whose="other_seat")
    )
    assert found["setbacks"] == pytest.approx(by_seat(events, *SETBACKS))
    assert found["tokens_stolen"] == pytest.approx(by_seat(events, "tokens_stolen"))
    hit = events.query("event == 'hits'").groupby("seat")["game"].nunique()
    assert found["shut_out"] == pytest.approx((1 - hit / GAMES).tolist())
    pooled, turns = tables["feel"].set_index("metric")["value"], by_seat(events, "turns")
    for metric in ("dry_turns", "hobbled"):
        weighted = sum(share * own for share, own in zip(found[metric], turns, strict=True))
        assert weighted / sum(turns) == pytest.approx(pooled[metric])
    assert sum(found["droughts"]) / 4 == pytest.approx(pooled["droughts"])


def test_a_player_is_followed_from_seat_to_seat():
    family = {"bots": ["baseline"] * 4, "ages": [40, 7, 38, 9], "dexterity": [1, 0, 1, 1]}
    found = vm_sim.simulate(**SAME | family, charts=False).tables["feel_by_player"]
    shut_out = found.query("metric == 'shut_out'").set_index("player")["value"]
    assert shut_out[2] == 1 and shut_out.drop(2).max() < 0.5


def test_twins_that_change_seats_share_their_figures():
    twins = {"bots": ["random", "gunner", "random", "gunner"]}
    found = vm_sim.simulate(**SAME | twins, charts=False).tables["feel_by_player"]
    first, second, third, fourth = found.query("metric == 'shut_out'")["value"]
    assert first == third > second == fourth


def test_the_minutes_are_the_clocks_price_of_each_event_in_finished_games():
    clock = {"turn": 1, "explore": 2, "purchase": 3, "card": 5, "launch": 7, "fight": 11}
    cut_short = SAME | {"rules": {"clock": clock, "limits.rounds": 35}}
    tables, events = vm_sim.simulate(**cut_short, charts=False).tables, vm_sim.events(**cut_short)
    won = events.query("event == 'wins'")["game"]
    assert 0 < len(won) < GAMES
    count = events[events["game"].isin(won)].groupby("event")["amount"].sum() / len(won) / 60
    assert tables["time"].set_index("activity")["minutes"].to_dict() == pytest.approx(
        {
            "sailing": count["turns"],
            "exploring": 2 * count["explorations"],
            "buying": 3 * count[["cards_bought", "meat_bought", "launchers_bought"]].sum(),
            "cards": 5 * count["cards_played"],
            "launches": 7 * count["launches"],
            "fights": 11 * count["fights"],
        }
    )
    mean = tables["length"].set_index("unit")["mean"]["minutes"]
    assert tables["time"]["minutes"].sum() == pytest.approx(mean)


@pytest.mark.parametrize(("name", "event"), [("launcher", "launchers_bought"), ("hit", "hits")])
def test_a_milestone_is_a_players_first_such_event(tables, events, name, event):
    firsts = events[events["event"] == event].groupby(["game", "seat"])["turn"].min()
    found = tables["milestones"].set_index("milestone").loc[name]
    assert [found["share"], found["turn"]] == pytest.approx(
        [len(firsts) / GAMES / 4, firsts.mean()]
    )


def test_the_arc_follows_the_leader_of_a_race_that_only_goes_forward():
    calm = {"ending": "collect", "deck.steal_crew": 0, "wheel.kuro": 0, "islands.kuro": 0}
    race = SAME | {"rules": calm}
    tables, events = vm_sim.simulate(**race, charts=False).tables, vm_sim.events(**race)
    events["gain"] = events["event"].map({"tokens_drawn": 1, "tokens_returned": -1}).astype(float)
    shares, firsts = [], []
    for _, game in events.groupby("game"):
        winner, turns = game.query("event == 'wins'")[["seat", "turn"]].iloc[0]
        held = game[game["turn"] <= turns // 2].groupby("seat")["gain"].sum()
        shares.append((held[winner] == held.max()) / (held == held.max()).sum())
        firsts += game[game["gain"] > 0].groupby("seat")["turn"].min().tolist()
    arc = tables["arc"].set_index("stage")["leader_wins"]
    assert [arc[0], arc[0.5]] == pytest.approx([0.25, sum(shares) / GAMES])
    assert tables["milestones"]["turn"][0] == pytest.approx(sum(firsts) / len(firsts))


def test_the_best_bot_is_told_by_its_habits_and_twins_are_not():
    said = " ".join(vm_sim.simulate(games=2000, seed=1, workers=1, charts=False).findings)
    assert "gunner buys" in said and "buys more meat" in said and "launches more" in said
    twins = vm_sim.compare("baseline", "baseline", games=400, seed=1, workers=1)
    assert twins.charts and "beside the other bots" not in " ".join(twins.findings)
    assert set(twins.tables["profiles"]["bot"]) == set(twins.tables["ranking"]["bot"])


@pytest.mark.parametrize("file", sorted(MECHANISMS.glob("*.toml")), ids=lambda file: file.stem)
def test_an_editions_counters_roles_options_and_actions_have_their_rows(file):
    same = SAME | {"rules": file, "bots": "baseline", "games": 60}
    tables = vm_sim.simulate(**same, charts=False).tables
    count = vm_sim.events(**same).groupby("event", observed=False)["amount"].sum()
    text = file.read_text("utf-8")
    assert (tables["economy"]["resource"].nunique() > 2) == ("[counters." in text)
    for _, flows in tables["economy"].groupby("resource"):
        books = flows.groupby("kind")["total"].sum()
        assert books["source"] == books.get("sink", 0) + books["held"]
    for name in ("roles", "options", "actions"):
        assert len(tables.get(name, ())) == text.count(f"\n[{name}.")
    if "roles" in tables:
        assert tables["roles"][["appearances", "wins"]].sum().tolist() == [4 * 60, count["wins"]]
    if "options" in tables:
        picks = count["choices"] - count["choices_declined"]
        assert tables["options"]["taken"].sum() == pytest.approx(picks / 60)
        assert (tables["options"]["taken"] <= tables["options"]["offered"]).all()
    if "actions" in tables:
        assert tables["actions"]["taken"].sum() == pytest.approx(count["actions_used"] / 60)
    mean = tables["length"].set_index("unit")["mean"]["minutes"]
    assert tables["time"]["minutes"].sum() == pytest.approx(mean)
