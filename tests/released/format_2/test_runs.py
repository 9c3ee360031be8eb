"""Run folders that release 753c1d0 wrote open, report, replay and resume as they did then."""

import shutil
from importlib.metadata import version

import pytest

import vm_sim
from tests.released import observing
from tests.released.comparing import assert_same_figures, game_in, headers
from tests.released.format_2.observing import FILES, HERE

pytestmark = pytest.mark.filterwarnings("error::vm_sim.VmSimWarning")

CASES = sorted(path.stem for path in (HERE / "runs").glob("*.zip"))
FINISHED = [case for case in CASES if not case.endswith("cut-off")]
EXTENDED = ["run-edition", "run-people", "run-saved-net", "diff-second-opinions", "playtests"]


def resume(case, released, **options):
    if case.startswith("tune") and version("optuna") != released["optuna"]:
        pytest.skip(f"it was searched with optuna {released['optuna']}")
    play = observing.function_for(case.split("-")[0])
    return play(out="run", resume=True, workers=1, charts=False, **options)


@pytest.mark.parametrize("case", FINISHED)
def test_it_reports_and_replays_the_same(case, unpack, games_played):
    released, before = unpack(case, HERE), headers()
    shutil.rmtree("run/tables")
    assert_same_figures(observing.figures(vm_sim.report("run", charts=False)), released["reported"])
    after = headers()
    assert before and all(set(columns) <= set(after[name]) for name, columns in before.items())
    assert not games_played
    for arm, transcript in released["replays"].items():
        assert game_in(vm_sim.replay("run", game=5, arm=arm)) == game_in(transcript)


@pytest.mark.parametrize(
    ("case", "how"),
    [(case, "resumed") for case in CASES if case not in FINISHED]
    + [(case, "extended") for case in EXTENDED],
)
def test_it_goes_on_as_it_began(case, how, unpack, games_played):
    released = unpack(case, HERE)
    then = released[how]
    result = resume(case, released, **then["asked"])

    now = observing.stored("run")
    assert now["arms"] == then["arms"], "it must plan the arms that it began with"
    assert now["keys"] == then["keys"], "an arm's fingerprint has changed"
    assert games_played == [then["played"]], "it must play just the games that are not stored"
    assert_same_figures(observing.figures(result), then["figures"])
    if "games" in then:
        assert observing.digest_of_games("run", players=3) == then["games"]


@pytest.mark.parametrize("case", FINISHED)
def test_the_command_that_began_it_finds_it_finished(case, unpack, games_played):
    released = unpack(case, HERE)
    shutil.copytree(FILES, ".", dirs_exist_ok=True)
    result = resume(case, released, **released["options"])
    assert games_played == [0]
    assert_same_figures(observing.figures(result), released["resumed"]["figures"])
