import re
import shutil
from dataclasses import replace

import pytest

import vm_sim
from reports.wording.experts import failure_of
from simulator.records.nets import Score
from strategies.loading import trainer

SMALL = {"seed": 1, "charts": False, "workers": 1}
DEAR = {"prices.launcher": 12}


@pytest.fixture(autouse=True)
def nets(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "cache_root", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def test_the_report_has_the_curve_the_strength_and_the_habits():
    result = vm_sim.learn_bot(games=200, **SMALL)
    strength = result.tables["strength"].set_index("table_of")
    assert strength["low"]["baseline"] > 0.35
    curve = result.tables["curve"]
    assert curve["games_learned"].is_monotonic_increasing
    assert curve["high"].iloc[0] < 0.25 < curve["low"].iloc[-1]

    # Rule 32 turns the distances into the hit rate that the engine counted.
    distances, habits = (
        result.tables["launch_distances"],
        result.tables["habits"].set_index("habit"),
    )
    chances = (0.8 - 0.05 * (distances["cells"] - 1)).clip(lower=0.1)
    for bot in ("expert", "allrounder"):
        assert (chances * distances[bot]).sum() == pytest.approx(habits[bot]["hit_rate"], abs=0.04)
    bought = f"buys {habits['expert']['cards_bought']:.1f} cards"
    assert any(f"an expert {bought}" in finding for finding in result.findings)


def test_a_run_needs_no_cache_to_replay_report_or_resume(tmp_path, nets, monkeypatch):
    options, out = (
        {"set": DEAR, "bots": "expert,champion,champion,child", **SMALL},
        tmp_path / "run",
    )
    whole = vm_sim.simulate(games=48, **options)
    story = vm_sim.replay(game=3, seed=1, set=DEAR, bots=options["bots"])
    first = vm_sim.simulate(games=24, out=out, **options)
    shutil.rmtree(nets)
    monkeypatch.setattr(trainer, "train_batches", lambda *_: pytest.fail("it learned again"))
    assert vm_sim.replay(out, game=3) == story
    assert vm_sim.report(out, charts=False).findings == first.findings
    resumed = vm_sim.simulate(games=48, out=out, resume=True, charts=False)
    assert resumed.tables["events"].equals(whole.tables["events"])


def test_a_failure_is_told_by_every_report_that_used_the_net(tmp_path):
    """From nothing, a few games teach it nothing."""
    path = tmp_path / "novice.toml"
    learned = vm_sim.learn_bot(from_nothing=True, effort=0.01, save=path, games=8, **SMALL)
    played = vm_sim.simulate(bots=[path], games=4, out=tmp_path / "run", **SMALL)
    compared = vm_sim.compare(path, "baseline", games=8, **SMALL)
    for result in (learned, played, compared, vm_sim.report(tmp_path / "run", charts=False)):
        assert "The expert failed to learn the printed rules" in " ".join(result.summary().split())
    assert "--effort 4 --save" in " ".join(played.caveats)
    with pytest.warns(vm_sim.VmSimWarning, match="failed to learn"):
        vm_sim.replay(tmp_path / "run", game=0)
    with pytest.warns(vm_sim.VmSimWarning, match="failed to learn"):
        vm_sim.Game(seed=1).ask(path)
    assert "failed to learn" not in vm_sim.simulate(bots="expert", games=4, **SMALL).summary()


@pytest.mark.parametrize(("effort", "advised"), [(100, ["400"]), (500, ["1000"]), (1_000, [])])
def test_the_effort_that_a_failure_advises_is_allowed(effort, advised):
    net = trainer.shipped_net()
    failed = replace(net, effort=effort, exam=replace(net.exam, score=Score(0, 100, 100)))
    assert re.findall(r"--effort (\S+)", failure_of(failed)) == advised


def test_a_saved_net_plays_as_it_was_measured_and_says_when_it_learns_on(tmp_path):
    path = tmp_path / "mine.toml"
    learned = vm_sim.learn_bot(set=DEAR, effort=0.02, save=path, games=40, **SMALL)
    assert "vm-sim bots learn --effort 0.02" in path.read_text().splitlines()[0]
    played = vm_sim.simulate(bots=[path], set=DEAR, games=40, **SMALL)
    minutes = learned.tables["habits"].set_index("habit")["expert"]["minutes"]
    assert played.tables["length"].set_index("unit")["mean"]["minutes"] == pytest.approx(minutes)
    elsewhere = vm_sim.simulate(bots=[path], games=4, **SMALL).summary()
    assert "had learned the rules with prices.launcher=12" in " ".join(elsewhere.split())
    with pytest.raises(vm_sim.InputError, match="already exists"):
        vm_sim.learn_bot(save=path, **SMALL)

    text = path.read_text()
    for spoilt, message in [
        (text[:-40] + '"\n', "the net is damaged"),
        (text.replace('from = "expert"', 'from = "child"'), "only an expert has a net"),
        (text.replace('layout\\": ', 'layout\\": 9'), "another version of vm-sim"),
    ]:
        path.write_text(spoilt)
        with pytest.raises(vm_sim.InputError, match=message):
            vm_sim.simulate(bots=[path], games=4, **SMALL)
