import pickle
import subprocess
import sys

import pytest

import vm_sim

FINISH = """
import pickle, sys
game = pickle.load(sys.stdin.buffer)
while not game.over:
    game.play(game.ask())
print(game.history)
"""


def test_a_pickled_game_goes_on_in_another_process_with_its_bots_luck():
    game = vm_sim.Game(seed=1, game=3, bots="random", set={"limits.rounds": 12})
    for _ in range(20):
        game.play(game.ask())
    done = subprocess.run([sys.executable, "-c", FINISH], input=pickle.dumps(game), stdout=-1)
    while not game.over:
        game.play(game.ask())
    assert len(game.history) > 30 and done.stdout.decode().strip() == str(game.history)


def test_a_copy_is_pickled_with_its_own_past():
    game = vm_sim.Game(seed=1)
    game.play(game.ask("random"))
    twin = game.copy()
    for _ in range(5):
        game.play(game.ask("random"))
    twin = pickle.loads(pickle.dumps(twin))
    for _ in range(5):
        twin.play(twin.ask("random"))
    assert twin.history == game.history


def test_a_pickled_env_has_the_same_game_and_deals_the_same_next_one():
    env = vm_sim.env(seed=1)
    env.reset()
    env.step(env.game.choices[-1])
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(2):
        assert repr(twin.game) == repr(env.game)
        assert (twin.last()[0]["observation"] == env.last()[0]["observation"]).all()
        env.reset()
        twin.reset()


def test_an_env_whose_agents_are_all_done_asks_for_a_reset():
    env = vm_sim.env(rules={"limits.rounds": 2})
    env.reset(seed=1)
    for _ in env.agent_iter():
        env.step(None if env.game.over else env.game.choices[0])
    for call in (lambda: env.step(None), lambda: env.step(0), env.last):
        with pytest.raises(vm_sim.InputError, match=r"reset\(\)"):
            call()
    env.reset()
    env.step(env.game.choices[0])
