"""A designer's bot plays as its Python says, whether or not it is compiled."""

import re
import textwrap
import warnings

import pytest

from simulator.basics.errors import InputError, VmSimWarning
from simulator.engine.chunks import play_chunk
from simulator.records.arms import lineup_arm
from simulator.rules.building import load_rules
from strategies.loading.binding import bind
from tests.plain_games import replay_game, uncompiled
from vm_sim import Bot, Crew
from vm_sim.pipeline.lineup import load_bot

SEED = 2**64 - 1
HEAD = """import json
from vm_sim import *
WEIGHTS, PAIRS = [1, 2], [[1, 2]]
def countdown(n): return 0 if n == 0 else countdown(n - 1)
def parsed():
    return json.loads("0")  # in a helper
class Mine(Bot):
    _whole: int = 0
    _flag: bool = False
    _row: list[int] = [0, 0, 0]
    def guess(self, view):
"""


@pytest.fixture
def guesser(tmp_path):
    def load(body):
        (path := tmp_path / "mine.py").write_text(HEAD + textwrap.indent(body, " " * 8))
        return load_bot(path)

    return load


def guesses(bot):
    """The tokens that it guesses in a short game, which must be the same in plain Python."""
    arm = lineup_arm("test", load_rules({"limits.rounds": 4, "wheel.kuro": 100}), [bot])
    told, plain = ("\n".join(replay_game(arm, SEED, 0, binder)) for binder in (bind, uncompiled))
    assert told == plain
    return {Crew[name.upper()] for name in re.findall(r"guesses (\w+)", told)}


@pytest.mark.parametrize(
    "body",
    [
        "self._row[-1] = 2\nreturn self._row[2] + self._row[-3]",
        "return len([1 for player in view.players if player is not view.me]) - 1",
        "scores = [0.0] * 3\nscores[1], scores[2] = 0, 0.5\nreturn scores.index(max(scores))",
        "return int(2.0 ** -len(view.players) * 2**5)",
        # Ties keep their order, and the first of the best wins.
        "return sorted([2, 1], key=lambda n: 0, reverse=True)[0] * max((1, 0), key=lambda n: 7)",
        "worth = {0: 1, 1: 0.5}\nreturn int(worth[1] * 4) * worth.get(view.turn + 5, 1) > 1 and 2",
        "n = 5\nsome = [n for n in range(n) if n % 2 for m in WEIGHTS]\nreturn sum(some) - n - 1",
        "def gap(n):\n    return abs(n - goal)\ngoal = 2\nreturn min(Crew, key=gap)",
        "none = [n for n in WEIGHTS if n > 2]\n"
        "return max(none, default=2) * all(n < 0 for n in none)",
        "old = new = [n for n in WEIGHTS]\nfor _ in range(2):\n"
        "    old, new = new, [n + 1 for n in new]\nreturn old[0]",
        # The second item would divide by zero, but is never reached.
        "return next(2 // n for n in (1, 0)) * any(1 // n for n in (1, 0))",
        "return [n for n in reversed(sorted(WEIGHTS))][1:][0] + 1",
        "row = [0, 1]\nlast = 0\nfor last in reversed(row):\n    row[0] = 2\nreturn last",
        "return WEIGHTS[view.seat // 9 + 1] * ((view.seat, 1) == (view.seat, WEIGHTS[0]))",
    ],
)
@pytest.mark.versions
def test_these_compile_and_guess_nami(guesser, body):
    with warnings.catch_warnings(action="error"):
        assert guesses(guesser(body)) == {2}


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("self._whole = 0.5\nreturn int(self._whole * 4)", "self._whole =", "cut a number"),
        ("self._flag = 2\nreturn self._flag + 0", "self._flag =", "cut a number"),
        ("self._row[0] = 0.5\nreturn int(self._row[0] * 4)", "_row[0] =", "cut a number"),
        ("row = [0] * 3\nrow[2] += 0.5\nreturn row.index(max(row))", "+=", "cut a number"),
        ("row = [0]\nrow += [0.5]\nreturn int(row[1] * 4)", "+=", "cut a number"),
        ("return 0 if (1, 2) == WEIGHTS else 2", "==", "a tuple with a list"),
        ("return 0 if (1, 2) in PAIRS else 2", "in PAIRS", "a tuple with a list"),
        ("return 2 - [p for p in PAIRS].count((1, 2))", "count", "a tuple with a list"),
        ("n = len(view.players)\nreturn int(2 ** -n * 32)", "**", "2.0"),
        ("worth = {0: 1}\nworth[0] = 2\nreturn worth[0]", "worth[0] =", "changes worth"),
        ("if view.turn > 0:\n    best = 2\nreturn best", "return best", "best may have no value"),
        ("return 2 + countdown(3)", "def countdown", "from itself"),
        ("print(view.me)\nreturn 2", "print", "only numbers and text"),
        ("return -2 * ~view.me.storm", "~", "write not"),
        ("self._row = [2, 2, 2]\nreturn self._row[0]", "_row = [2", "one by one"),
        ("return int((2, 0.5)[view.seat // 9])", "0.5", "one type"),
        ("n = 0\nany((n := m) > 1 for m in WEIGHTS)\nreturn n", ":=", ":="),
        ("return 2 + parsed()", "in a helper", "loads"),
        ("n = 1\nlate = (n for _ in WEIGHTS)\nn = 2\nreturn next(late)", "late =", r"\[.*\]"),
        ("return sum([p != view.me for p in view.players]) - 1", "!=", ""),
    ],
)
def test_these_fall_back_with_their_line_and_guess_nami(guesser, body, line, cause):
    bot = guesser(body)
    with pytest.warns(VmSimWarning) as caught:
        assert guesses(bot) == {2}
    (warning,) = [each for each in caught if each.category is VmSimWarning]
    number, reason = re.search(r"line (\d+): (.*)", str(warning.message)).groups()
    assert line in bot.source.split("\n")[int(number) - 1]
    assert re.search(cause, reason)


@pytest.mark.parametrize(
    "body",
    [
        "big = WEIGHTS[0] << 62\nreturn big * 8 // big // 4",
        "return len([n for n in range(1000 * WEIGHTS[0])]) // 500",
    ],
)
@pytest.mark.parametrize("one_game", [True, False])
def test_what_outgrows_compiled_code_goes_on_as_plain_python(guesser, body, one_game):
    bot = guesser(body)
    with pytest.warns(VmSimWarning, match="goes on as plain Python"):
        if one_game:
            assert guesses(bot) == {2}
        else:
            arm = lineup_arm("test", load_rules({}), [bot])
            mixed, plain = (play_chunk(arm, 1, range(9), b).tallies for b in (bind, uncompiled))
            assert all((mixed[name] == plain[name]).all() for name in plain)


def test_whole_numbers_still_wrap_round_in_a_bot_that_needs_no_rewriting(guesser):
    bot = guesser("big = len(view.bag) // 3 << 62\nreturn 2 if big * 4 == 0 else 1")
    arm = lineup_arm("test", load_rules({"limits.rounds": 4, "wheel.kuro": 100}), [bot])
    assert set(re.findall(r"guesses (\w+)", "\n".join(replay_game(arm, 1, 0, bind)))) == {"Nami"}


def test_a_name_compared_by_is_is_refused(guesser):
    with pytest.raises(InputError, match=r"line 12: .* COLLECT .* == or !="):
        guesser("return int(view.rules.ending is not Ending.COLLECT)")


def test_a_parameter_named_luck_is_refused():
    class Lucky(Bot):
        luck: float = 0.3

    with pytest.raises(InputError, match="Use another name"):
        load_bot(Lucky)


@pytest.mark.parametrize(
    "decorator", ["property", "cached_property", "lambda f: property(cache(f))"]
)
@pytest.mark.filterwarnings("ignore::vm_sim.VmSimWarning")
def test_a_notebook_edit_inside_a_decorated_method_takes_effect(decorator):
    cell = f"""
        from functools import cache, cached_property
        class Mine(Bot):
            @({decorator})
            def _favourite(self):
                return TOKEN
            def guess(self, view):
                return self._favourite
    """
    notebook = {"Bot": Bot, "__name__": "__main__"}
    for token in (1, 2):
        exec(textwrap.dedent(cell).replace("TOKEN", str(token)), notebook)
        assert guesses(load_bot(notebook["Mine"])) == {token}
