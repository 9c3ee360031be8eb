"""The audit's options, its exit status and its stored run."""

import json
import subprocess
import sys

import pandas as pd
import pytest

import vm_sim
from tests.vm_sim.auditing import audited, verdicts
from tests.vm_sim.processes import run
from vm_sim.commands.audit import questions
from vm_sim.commands.audit.questions import all_questions

QUICK = ("audit", "--only", "length", "--bots", "baseline", "--games", 500, "--seed", 1)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["--threshold", "minutes=10"], 0),
        (["--threshold", "minutes=10", "--strict"], 1),
        (["--threshold", "minutes.watch=10", "--strict"], 0),
    ],
)
def test_strict_fails_on_a_problem_only(tmp_path, options, status):
    done = run(*QUICK, *options, "--out", tmp_path, "--json", "--no-charts")
    assert done.returncode == status, done.stderr
    (verdict,) = json.loads(done.stdout)["verdicts"]
    assert verdict["verdict"] == ("problem" if "minutes=10" in options else "watch")
    assert verdict["threshold"].startswith("watch over 10.0 minutes")


def test_a_stored_audit_is_rebuilt_and_extended_as_it_was_asked(tmp_path):
    first = audited("cards,money", 300, out=tmp_path, threshold="unspent=1%")
    assert verdicts(first).verdict["money"] == "problem"
    for name, table in vm_sim.report(tmp_path, charts=False).tables.items():
        pd.testing.assert_frame_equal(table, first.tables[name])
    longer = vm_sim.audit(out=tmp_path, resume=True, games=900, charts=False)
    for name, table in audited("cards,money", 900, threshold="unspent=1%").tables.items():
        pd.testing.assert_frame_equal(table, longer.tables[name])


def test_an_answer_does_not_depend_on_the_other_questions():
    alone, among = audited("choices", 300), audited(["Turn-Order, choices", "players"], 300)
    assert verdicts(among).index.tolist() == ["turn_order", "choices", "players"]
    pd.testing.assert_frame_equal(alone.tables["choices"], among.tables["choices"])
    # One table serves all three: then come four restrictions, and four other player counts.
    assert among.games == 9 * 300


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": "card"}, "Did you mean cards?"),
        ({"only": ","}, "names no question"),
        ({"only": 3}, "names of questions"),
        ({"bots": "baseline,random", "players": 3}, "one for each seat"),
        ({"fixed_seats": True}, "Leave out --fixed-seats"),
        ({"threshold": "minute=3"}, "Did you mean minutes?"),
        ({"threshold": "bot_edge=3%"}, "no threshold called"),
        ({"threshold": "minutes"}, "write NAME=VALUE"),
        ({"threshold": 3}, "write NAME=VALUE"),
        ({"threshold": "minutes.bad=3"}, "minutes.watch or minutes.problem"),
        ({"threshold": "minutes=long"}, "must be a number"),
        ({"threshold": "minutes=50%"}, "in minutes"),
        ({"threshold": "minutes=-1"}, "0 or more"),
        ({"threshold": "seat_edge=3"}, "write 3% or 0.03"),
        ({"threshold": ["minutes=3", "minutes.watch=2"]}, "two values"),
        ({"threshold": {"skill.watch": 0.01, "skill.problem": 0.02}}, "Swap them"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(vm_sim.InputError, match=message):
        vm_sim.audit(out=tmp_path / "audit", games=1, **options)
    assert not (tmp_path / "audit").exists()


def test_a_new_question_is_one_new_file(tmp_path, monkeypatch):
    (tmp_path / "fun.py").write_text(
        "from dataclasses import replace\n"
        "from vm_sim.commands.audit.questions import money\n"
        "QUESTION = replace(money.QUESTION, place=0)\n"
    )
    monkeypatch.setattr(questions, "__path__", [*questions.__path__, str(tmp_path)])
    assert next(iter(all_questions())) == "fun"


def test_planning_an_audit_imports_no_heavy_library():
    script = (
        "import sys, vm_sim\n"
        "try: vm_sim.audit(workers=0)\n"
        "except vm_sim.InputError: print({'numba', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "set()\n", done.stderr
