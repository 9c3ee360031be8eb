import pytest

import vm_sim
from tests.vm_sim.changed_rules import BASELINE, REFERENCE, rows, said, turns_tolerance


def test_each_point_agrees_with_the_reference_figures():
    result = vm_sim.sweep("players=2..4", games=5_000, **BASELINE)
    table = rows(result, "sweep", "metric", "players")
    for players, rules in ((2, "players=2"), (3, "players=3"), (4, "defaults")):
        expected = pytest.approx(REFERENCE[rules][0], abs=turns_tolerance(rules, 5_000))
        assert table.value["turns", players] == expected
    assert "lowest at players=2" in result.findings[0]
    assert "skill" not in table.index
    assert result.games == 15_000


def test_a_point_is_the_run_of_its_rules_on_the_same_seed():
    vary = {"ending": ["launch", "collect"], "launch.chance": "0.5..0.7:0.1"}
    table = rows(vm_sim.sweep(vary, games=300, **BASELINE), "sweep", *vary, "metric")
    run = vm_sim.simulate(set={"launch.chance": 0.6}, games=300, **BASELINE)
    expected = rows(run, "length", "unit").loc["turns", ["mean", "low", "high"]].tolist()
    assert table.loc[("launch", 0.6, "turns"), ["value", "low", "high"]].tolist() == expected
    assert len(table.xs("turns", level="metric")) == 6


def test_the_heatmap_has_the_first_key_across():
    options = BASELINE | {"charts": True}
    result = vm_sim.sweep(["players=2..4", "start_meat=0,3"], metric="turns", games=300, **options)
    cells = result.charts["turns"].axes[0].images[0].get_array()
    table = rows(result, "sweep", "players", "start_meat")
    assert cells.shape == (2, 3)
    assert cells[1, 0] == table.value[2, 3]


def test_skill_is_measured_when_it_is_named():
    result = vm_sim.sweep("start_meat=0,1", metric="Skill, turns", games=300, **BASELINE)
    assert set(result.tables["sweep"]["metric"]) == {"skill", "turns"}
    assert result.games == 1_200
    assert "lower bound" in said(result)


def test_a_point_that_does_not_finish_is_marked_and_never_called_the_shortest():
    result = vm_sim.sweep("limits.rounds=20,200,300", metric="minutes", games=600, **BASELINE)
    assert result.tables["sweep"]["many_unfinished"].tolist() == [True, False, False]
    assert "unfinished for: limits.rounds=20." in said(result)
    assert "lowest at" not in said(result)
    assert "Too little change" not in said(result)


def test_luck_among_many_points_is_not_called_a_change():
    result = vm_sim.sweep("wheel.ship=1..2:0.02", metric="first_seat_edge", games=200, **BASELINE)
    assert result.tables["sweep"]["value"].agg(lambda v: v.max() - v.min()) > 0.04
    assert "cannot tell" in result.findings[0]


def test_the_default_size_shrinks_with_the_points_and_can_be_extended(tmp_path, monkeypatch):
    monkeypatch.setattr("vm_sim.pipeline.variants.GAMES_IN_ALL", 4_000)
    few, many = (vm_sim.sweep(f"start_meat=0..{most}", **BASELINE) for most in (1, 3))
    assert few.games / 2 > many.games / 4
    vm_sim.sweep("start_meat=0..3", out=tmp_path, **BASELINE)
    assert vm_sim.sweep(out=tmp_path, resume=True, games=1_000, charts=False).games == 4_000
