"""Run folders that release 0.1.0 wrote open, report, replay and resume as they did then."""

import json
import platform
import shutil
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import vm_sim
from simulator.storage.folder import Folder
from tests.released import comparing, format_1_tallies, observing
from tests.released.comparing import game_in, headers
from tests.released.observing import HERE, function_for, script_bots

pytestmark = pytest.mark.filterwarnings("error::vm_sim.VmSimWarning")

CASES = sorted(path.stem for path in (HERE / "runs").glob("*.zip"))
FINISHED = [case for case in CASES if not case.endswith("cut-off")]
# The library that steers each search. Another version of it tries other candidates.
SEARCHES = {"train": "cmaes"}


def assert_same_figures(found, released):
    comparing.assert_same_figures(found, released, comparing.corrected)


def skip_script_class_on_another_python(case, released):
    if script_bots(case) and list(platform.python_version_tuple()[:2]) != released["python"]:
        pytest.skip("a script's class is known by its bytecode, which each Python changes")


@pytest.mark.parametrize("case", FINISHED)
def test_it_reports_the_same_figures(case, unpack, games_played):
    released, before = unpack(case), headers()
    shutil.rmtree("run/tables")
    assert_same_figures(observing.figures(vm_sim.report("run", charts=False)), released["reported"])
    after = headers()
    assert before and all(set(columns) <= set(after[name]) for name, columns in before.items())
    assert not games_played


@pytest.mark.parametrize("case", ["run", "audit", "diff"])
def test_its_charts_and_page_are_drawn(case, unpack):
    unpack(case)
    assert vm_sim.report("run").charts
    assert Path("run/report.html").stat().st_size and any(Path("run/charts").iterdir())


@pytest.mark.parametrize("case", CASES)
def test_it_replays_the_same_games(case, unpack):
    released = unpack(case)
    skip_script_class_on_another_python(case, released)
    for arm, transcript in released["replays"].items():
        replayed = vm_sim.replay("run", game=5, arm=arm, **script_bots(case))
        assert game_in(replayed) == game_in(transcript)


@pytest.mark.parametrize("how", ["resumed", "extended"])
@pytest.mark.parametrize("case", [case for case in CASES if not case.startswith("tune")])
def test_it_goes_on_as_it_began(case, how, unpack, games_played):
    released, command = unpack(case), case.split("-")[0]
    skip_script_class_on_another_python(case, released)
    if (library := SEARCHES.get(command)) and version(library) != released["libraries"][library]:
        pytest.skip(f"it was searched with {library} {released['libraries'][library]}")
    then = released[how]
    options = then["asked"] | script_bots(case)
    result = function_for(command)(out="run", resume=True, workers=1, charts=False, **options)

    now = observing.stored("run")
    assert now["arms"] == then["arms"], "it must plan the arms that it began with"
    assert now["keys"] == then["keys"], "an arm's fingerprint has changed"
    assert games_played == [then["played"]], "it must play just the games that are not stored"
    assert_same_figures(observing.figures(result), then["figures"])
    if "games" in then:
        assert observing.digest_of_games("run", players=3) == then["games"]
        assert len({tuple(pq.read_schema(part).names) for part in Path("run/games").iterdir()}) == 1

    folder = Folder("run")
    settings = folder.settings()
    with closing(folder.store()) as store:
        for played in store.record(settings).arms.values():
            assert played.tallies.keys() == (played.arm.keep or format_1_tallies.TALLIES)
    reopened = vm_sim.report("run", charts=False, write=False)
    assert_same_figures(observing.figures(reopened), then["figures"])


@pytest.mark.parametrize(
    ("case", "options"),
    [
        ("run-bot-file", {"bots": "grudge.py,grudge.py:patience=0,baseline", "seed": 7}),
        ("run-toml-bot", {"bots": "careful.toml,champion,child,random", "games": 300}),
        (
            "run-other-rules",
            {"rules": {"ending": "collect", "players": 3, "confirmed": ["prices.card"]}},
        ),
        ("audit-some-questions", {"only": "length,money", "threshold": "minutes=60"}),
        ("diff", {"change": "prices.card=2", "keep_games": True}),
        ("diff-cut-off", {"against": {"launch.chance": 0.9}}),
        ("sweep", {"vary": ["players=2..3", "prices.meat=1,2"]}),
        ("sensitivity-cut-off", {"vary": ["prices", "board"]}),
    ],
)
def test_the_command_that_began_it_resumes_it(case, options, unpack, games_played):
    then = unpack(case)["resumed"]
    shutil.copytree(HERE / "bots", ".", dirs_exist_ok=True)
    function_for(case.split("-")[0])(out="run", resume=True, charts=False, **options)
    assert games_played == [then["played"]]


def test_a_resumed_run_is_stored_in_todays_format(unpack):
    unpack("run-cut-off")
    vm_sim.simulate(out="run", resume=True, charts=False)
    run = json.loads(Path("run/run.json").read_text())
    assert (run["format"], run["settings"]["began_in_format"]) == (2, 1)


def test_a_finished_tune_says_that_its_pick_was_not_checked(unpack):
    unpack("tune")
    assert "before tune checked" in " ".join(vm_sim.report("run", charts=False).caveats)


def test_a_tune_that_was_cut_off_finishes_with_todays_search_and_says_so(unpack):
    unpack("tune-cut-off")
    with pytest.warns(vm_sim.VmSimWarning, match="began with the search of vm-sim 0.1.0"):
        result = vm_sim.tune(out="run", resume=True, workers=1, charts=False)
    reopened = vm_sim.report("run", charts=False, write=False)
    assert observing.figures(reopened) == observing.figures(result)
    assert result.tables["targets"].high.notna().all()
    assert "before tune checked" not in reopened.to_json()
