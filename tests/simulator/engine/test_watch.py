"""A bot that never answers is named, and then stopped."""

import threading
from pathlib import Path

import pytest

import vm_sim
from simulator.engine import faults
from vm_sim import Bot, InputError, RunError

ENDLESS = Path(__file__).parents[2] / "bots" / "endless.py"
WHERE = r"\n  Where: .*, line \d+\n  When: sail, in seat \d, turn \d+ of game 0"
pytestmark = pytest.mark.filterwarnings("ignore::vm_sim.VmSimWarning")


class Stubborn(Bot):
    def sail(self, view):
        while True:
            try:
                {}[0]
            except Exception:
                continue


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(faults, "SLOW_SECONDS", 0.5)
    monkeypatch.setattr(faults, "DEAF_SECONDS", 1.0)


@pytest.mark.parametrize("bot", [ENDLESS, Stubborn])
@pytest.mark.parametrize("call", [vm_sim.simulate, lambda **given: vm_sim.replay(game=0, **given)])
def test_it_is_told_of_and_stopped_and_leaves_no_thread_spinning(bot, call, caplog):
    with pytest.raises(RunError, match=f"was stuck in one decision for 1 seconds.{WHERE}"):
        call(bots=[bot], seed=1, workers=1, decision_limit=1)
    assert caplog.text.count("has been in one decision for 0.5 seconds") == 1
    if watcher := faults._watcher:  # A task that had just begun is halted a moment later.
        watcher.join(30)
    assert not faults._watched


@pytest.mark.parametrize(
    "call",
    [
        vm_sim.events,
        lambda **given: vm_sim.play(seat=4, **given),
        lambda **given: vm_sim.Game(**given).ask(),
    ],
    ids=["events", "play", "Game"],
)
def test_the_limit_holds_outside_a_run_too(call):
    with pytest.raises(RunError, match="was stuck in one decision for 1 seconds"):
        call(bots=[Stubborn], seed=1, decision_limit=1)


def test_one_that_waits_in_a_library_still_ends_the_run():
    never = threading.Event()

    class Waiting(Bot):
        def sail(self, view):
            never.wait()

    try:
        with pytest.raises(RunError, match=f"Waiting was stuck .*{WHERE}"):
            vm_sim.simulate(bots=[Waiting], seed=1, workers=1, decision_limit=1)
    finally:
        never.set()


def test_a_slow_bot_may_go_on_when_the_limit_is_lifted(caplog):
    class Slow(Bot):
        def sail(self, view):
            threading.Event().wait(1.5 * (view.turn == 1))
            return super().sail(view)

    assert vm_sim.simulate(bots=[Slow], games=1, decision_limit=0, charts=False).games == 1
    assert "Ctrl-C stops the run" in caplog.text


def test_a_file_that_is_slow_to_load_is_named(tmp_path, caplog):
    (tmp_path / "slow.py").write_text("import time\ntime.sleep(1)")
    with pytest.raises(InputError, match="defines no bot"):
        vm_sim.simulate(bots=tmp_path / "slow.py")
    assert "slow.py has taken 0.5 seconds so far" in caplog.text


@pytest.mark.parametrize("limit", [-1, 0.01, "soon"])
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(InputError, match="--decision-limit"):
        vm_sim.simulate(decision_limit=limit)
