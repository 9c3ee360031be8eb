"""Each way into the product, with an edition that has every kind of table."""

import zlib
from pathlib import Path

import pandas as pd
import pytest

import vm_sim
from simulator.rules.building import load_rules
from simulator.rules.keys import keys_of
from simulator.rules.printing import rules_file
from strategies.loading.checks import decides

EDITION = Path(__file__).with_name("every_mechanism.toml")
ROLES = ["cook", "doctor", "navigator", "sniper"]
RUN = {"rules": EDITION, "bots": "baseline", "seed": 1, "workers": 1, "charts": False}


def test_the_printed_rules_load_as_they_were(tmp_path):
    (file := tmp_path / "printed.toml").write_text(rules_file(load_rules(EDITION)), "utf-8")
    assert load_rules(file) == load_rules(EDITION) == load_rules(load_rules(EDITION))


def test_kept_games_have_each_seat_s_role_and_counters(tmp_path):
    result = vm_sim.simulate(games=20, keep_games=True, out=tmp_path, **RUN)
    games, seats = pd.read_parquet(tmp_path / "games"), range(1, 5)
    assert all(sorted(row) == ROLES for row in games[[f"seat{s}_role" for s in seats]].values)
    winners = pd.Series(row[f"seat{row['winner_seat']}_role"] for _, row in games.iterrows())
    wins = result.tables["roles"].set_index("role")["wins"]
    assert dict(winners.value_counts()) == dict(wins[wins > 0])
    left = result.tables["economy"].query("kind == 'held'").set_index("resource")["total"]
    assert sum(games[f"seat{seat}_counter_pearls"].sum() for seat in seats) == left["pearls"] > 0
    assert games["seat3_counter_navy"].sum() == left["navy"] > 0


def test_readings_leaves_out_the_endings_that_the_edition_s_steps_forbid():
    rules = {"cards.stowaway.do": "you board 1 crew"}
    confirmed = [key for key in keys_of(load_rules(rules)) if key not in ("ending", "launch.meat")]
    result = vm_sim.readings(**RUN | {"rules": rules | {"confirmed": confirmed}, "games": 20})
    assert not result.tables["readings"]["reading"].str.contains("ending").any()
    assert "No other ending is tried" in " ".join(str(result).split())


def test_events_name_options_actions_and_rolls():
    events = vm_sim.events(rules=EDITION, bots="baseline", seed=1, games=3)
    details = events.groupby("event", observed=True)["detail"].agg(set)
    assert details["actions_used"] == {"Hire", "Mug"}
    assert details["picks_of_option_dive"] == {"Dive"}
    assert details["rolls"] == set("123456")
    mugged = events.query("event == 'pearls_moved_by_action_mug'")
    assert len(mugged) and (mugged["other_seat"] != mugged["seat"]).all()


AT_THE_START = {
    "house.start": {"when": "game start", "if": "seat == 2", "target": "next"},
    "house.start.do": ["you roll 1", "target chooses nothing or gift"],
    "options.gift.do": "target gains 2 pearls",
    "board.face_up": True,
}


def observed(env, agent):
    return dict(zip(env.feature_names, env.observe(agent)["observation"], strict=True))


def test_an_agent_sees_the_offer_and_counters_roles_and_secrets():
    env = vm_sim.env(rules=EDITION, set=AT_THE_START, seed=1, render_mode="ansi")
    assert (env.agent_selection, env.game.decision) == ("player_2", "choose")
    assert [*map(env.game.describe, env.game.choices)] == ["choose nothing", "choose Gift"]
    seen = observed(env, "player_2")
    offer = {name for name in seen if name.startswith("offer.") and seen[name]}
    assert offer == {"offer.i_am_target", "offer.0.nothing", "offer.1.gift"}
    assert seen["decision.choose"] == seen["players.1.is_rival"] == seen["roll"] == 1
    env.step(1)
    seen = observed(env, "player_0")
    assert [seen[f"players.{seat}.counters.pearls"] for seat in range(4)] == [1, 1, 3, 1]
    assert all(sum(seen[f"players.{seat}.roles.{id}"] for seat in range(4)) == 1 for id in ROLES)
    assert sum(seen[f"islands.{island}.secrets.chest"] for island in range(13)) == 1
    assert "3 pearls; role: " in env.render()


def test_an_agent_can_use_an_action():
    env = vm_sim.env(rules=EDITION, set={"actions.mug.per_turn": 2}, seed=1)
    mask = env.last()[0]["action_mask"]
    uses = {env.game.describe(choice): choice for choice in mask.nonzero()[0]}
    env.step(uses["use Mug on seat 3"])
    seen = observed(env, "player_0")
    assert (seen["actions.mug.uses"], seen["players.0.counters.pearls"]) == (1, 2)
    assert env.observation_space("player_0").contains(env.observe("player_0"))


@pytest.mark.parametrize(
    ("rules", "released"),
    [
        (None, (243, 320, 1637792236)),
        (Path(__file__).parents[1] / "editions" / "example.toml", (245, 320, 2478007807)),
    ],
)
def test_older_rules_are_observed_as_in_release_753c1d0(rules, released):
    env = vm_sim.env(rules=rules, seed=1)
    checksum = zlib.crc32(" ".join(env.feature_names).encode())
    for _ in range(60):
        numbers, mask = env.last()[0].values()
        checksum = zlib.crc32(numbers.astype("<f4").tobytes() + mask.tobytes(), checksum)
        env.step(env.game.ask("baseline"))
    assert (len(numbers), len(mask), checksum) == released


def test_a_game_may_be_won_before_its_first_turn():
    rules = {"house.a": {"when": "game start", "if": "seat == 3", "do": "you win"}}
    assert (vm_sim.Game(rules=rules).winner, vm_sim.env(rules=rules).rewards["player_2"]) == (2, 1)
    result = vm_sim.simulate(**RUN | {"rules": rules, "games": 20})
    assert list(result.tables["seats"]["wins"]) == [0, 0, 20, 0]


OLDER_BOT = """
from vm_sim import *

class Older(Bot):
    def NAME(self, ARGUMENTS):
        return SHIP if view.turn % 3 == 0 else nearest_island(view)

    def sail(self, view):
        return self.NAME(GIVEN)
"""


@pytest.mark.parametrize(
    ("arguments", "given"), [("view", "view"), ("view, goals", "view, view.choices")]
)
def test_a_bot_s_own_helper_named_choose_is_no_decision(tmp_path, arguments, given):
    def history(name, rules):
        source = OLDER_BOT.replace("NAME", name).replace("ARGUMENTS", arguments)
        (file := tmp_path / f"{name}.py").write_text(source.replace("GIVEN", given))
        game = vm_sim.Game(rules=rules, set={"limits.rounds": 8}, seed=1)
        while not game.over:
            game.play(game.ask(file))
        return game.history

    for rules in (None, {"faces.bones.do": "you choose nothing or a", "options.a.do": "you fight"}):
        assert history("choose", rules) == history("aim", rules)


def test_a_choose_that_calls_its_parent_s_is_a_decision():
    class Contrary(vm_sim.Bot):
        def choose(self, view):
            return 1 - self._usual(view)

        def _usual(self, view):
            return super().choose(view)

    assert decides(Contrary, "choose")


READER = """
from vm_sim import *

class Reader(Bot):
    def prepare(self, view):
        hire = play_action(find_action(view, "hire"))
        return hire if can(view, hire) and has_role(view, view.seat, "cook") else STOP

    def choose(self, view):
        dive = find_option(view, "dive")
        if dive != NO_OPTION and counter_of(view, view.seat, "pearls") < 3:
            for step in option_steps(view, dive):
                if step.verb == Verb.ROLL:
                    return dive
        return find_option(view, "nothing")
"""


@pytest.mark.filterwarnings("error::simulator.basics.errors.VmSimWarning")
def test_a_compiled_bot_reads_counters_roles_options_and_actions(tmp_path):
    (file := tmp_path / "reader.py").write_text(READER)
    changes = {"islands.chest": 0, "actions.hire.price": 0}
    vm_sim.simulate(
        **RUN | {"bots": file}, set=changes, games=20, keep_games=True, out=tmp_path / "o"
    )
    games = pd.read_parquet(tmp_path / "o" / "games")
    assert {row[f"seat{row['winner_seat']}_role"] for _, row in games.iterrows()} == {"cook"}
    assert max(games[f"seat{seat}_counter_pearls"].max() for seat in range(1, 5)) == 3
