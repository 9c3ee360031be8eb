from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import vm_sim

EDITION = Path(__file__).parents[2] / "editions" / "example.toml"


def observed(env, agent):
    return dict(zip(env.feature_names, env.observe(agent)["observation"], strict=True))


@pytest.mark.versions
# PettingZoo exempts its own masked games from these by name.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.parametrize("rules", [None, EDITION], ids=["printed", "edition"])
def test_pettingzoo_s_own_tests_pass(rules):
    api_test(vm_sim.env(rules=rules, seed=1), num_cycles=100)
    seed_test(lambda: vm_sim.env(rules=rules), num_cycles=50)


def rewards_of_a_game(env):
    rewards = {}
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            rewards[agent] = reward, terminated
            env.step(None)
        else:
            assert np.flatnonzero(observation["action_mask"]).tolist() == env.game.choices
            env.step(env.game.ask("baseline"))
    return rewards


def test_resets_deal_a_run_s_games_and_only_the_winner_is_rewarded():
    run = {"players": 2, "set": {"ending": "collect"}}
    env = vm_sim.env(**run)
    for number, seed in enumerate([7, None, None]):
        env.reset(seed=seed)
        rewards = rewards_of_a_game(env)
        last_line = vm_sim.replay(game=number, seed=7, bots="baseline", **run).splitlines()[-1]
        winner = int(last_line[len("Seat ")]) - 1
        assert last_line.endswith(f"wins in {env.game.turns} turns.")
        assert rewards == {f"player_{seat}": (seat == winner, True) for seat in range(2)}


def test_an_unfinished_game_is_truncated():
    env = vm_sim.env(rules={"limits.rounds": 1}, seed=1)
    env.reset()
    assert list(rewards_of_a_game(env).values()) == [(0, False)] * 4


def test_each_agent_sees_its_own_hand_and_only_the_decider_has_actions():
    deal = {"when": "game start", "if": "seat == 2", "do": ["you gain 3 cards"]}
    env = vm_sim.env(rules={"house": {"deal": deal}, "deck.earthquake": 0}, seed=1)
    env.reset()
    for agent, cards in {"player_0": 0, "player_1": 3, "player_2": 0}.items():
        numbers = observed(env, agent)
        assert sum(numbers[name] for name in numbers if name.startswith("hand.")) == cards
        assert numbers["players.1.hand_size"] == 3
        assert env.observe(agent)["action_mask"].any() == (agent == "player_0")
        assert numbers["decision.sail"] == (agent == "player_0")


def test_people_keep_their_seats_and_the_table_can_be_drawn():
    env = vm_sim.env(players=2, ages=[40, 6], dexterity=[1, 0.5], render_mode="ansi")
    for _ in range(2):
        env.reset()
        numbers = observed(env, "player_0")
        assert (numbers["players.1.age_rank"], numbers["players.1.dexterity"]) == (1, 0.5)
    assert "seat 2, at (7,7): 0 Berrys, 0 meat" in env.render()


def test_an_illegal_action_is_refused_and_changes_nothing():
    env = vm_sim.env(seed=1)
    env.reset()
    with pytest.raises(vm_sim.InputError, match="not legal"):
        env.step(300)
    assert env.game.history == []


def test_a_new_environment_is_dealt_and_its_first_reset_deals_the_same_game():
    env = vm_sim.env(seed=1)
    dealt = observed(env, env.agent_selection)
    env.step(env.game.choices[0])
    env.reset()
    assert observed(env, "player_0") == dealt
    with pytest.raises(vm_sim.InputError, match="no agent"):
        env.observe("player_4")
