import re
from pathlib import Path

import pytest

from reports.measures.thresholds import AUDIENCES, THRESHOLDS, thresholds_with
from vm_sim.commands.audit.questions import all_questions


def test_with_no_changes_the_defaults_stand():
    assert thresholds_with({}) == THRESHOLDS


@pytest.mark.parametrize(
    ("changes", "name", "written"),
    [
        ({"minutes.watch": 30}, "minutes", "watch over 30.0 minutes, problem over 75.0 minutes"),
        ({}, "habit", "watch under 0.25 points, never a problem"),
        ({"minutes.watch": 90}, "minutes", "watch over 90.0 minutes, problem over 90.0 minutes"),
        ({"minutes.problem": 30}, "minutes", "watch over 30.0 minutes, problem over 30.0 minutes"),
        ({"skill.problem": 0.1}, "skill", "watch under 10.0 points, problem under 10.0 points"),
        ({"skill.watch": 0}, "skill", "watch under 0.0 points, problem under 0.0 points"),
        ({"unfinished.watch": 0.0005}, "unfinished", "watch over 0.05%, problem over 1.0%"),
    ],
)
def test_a_line_that_is_passed_gives_way_and_the_bad_side_stays(changes, name, written):
    assert str(thresholds_with(changes)[name]) == written


def test_lines_that_meet_leave_no_room_for_watch():
    skill = thresholds_with({"skill.watch": 0.1, "skill.problem": 0.1})["skill"]
    assert [skill.judge(low, low + 0.01) for low in (0.05, 0.095, 0.11)] == [
        "problem",
        "undecided",
        "fine",
    ]


@pytest.mark.parametrize("audience", AUDIENCES)
def test_the_manual_has_each_threshold_and_its_reason(audience):
    manual = (Path(__file__).parents[3] / "docs" / "audit.md").read_text("utf-8")
    for name in {name for question in all_questions().values() for name in question.thresholds}:
        threshold = thresholds_with({}, audience)[name]
        watch, problem = str(threshold).removeprefix("watch ").replace(", problem", ",").split(", ")
        assert re.search(rf"`{name}` \|.* {watch} \| {problem} \|", manual), name
        assert threshold.reason in manual
