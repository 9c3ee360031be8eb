"""A designer's own bots, in files and in scripts."""

import textwrap
import warnings
from pathlib import Path

import numpy as np
import pytest

import vm_sim
from vm_sim import SHIP, Bot, InputError, RunError, VmSimWarning, nearest_island

COPYCAT = Path(__file__).parents[3] / "seeds" / "bots" / "copycat.py"
HEAD = "import json\nimport numpy as np\nfrom vm_sim import *\n\nclass Mine(Bot):\n"
BODY_LINE = 6
UNCOMPILABLE = "def guess(self, view):\n    return json.loads('0')\n"


def play(bots, games=60, **options):
    return vm_sim.simulate(bots=bots, games=games, seed=1, charts=False, **options)


def explorations(bots):
    return (
        play(bots, set={"limits.rounds": 5})
        .tables["events"]
        .set_index("event")
        .per_game["explorations"]
    )


def assert_same_tables(first, second):
    assert first.tables.keys() == second.tables.keys()
    for name, table in first.tables.items():
        assert table.equals(second.tables[name]), name


@pytest.fixture
def bot_file(tmp_path):
    def write(*bodies, name="mine.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        text = "".join(textwrap.dedent(body).lstrip("\n") for body in bodies)
        path.write_text(HEAD + textwrap.indent(text, "    "))
        return str(path)

    return write


@pytest.fixture(params=["compiled", "plain"])
def either_way(request, bot_file):
    """Writes a bot that is compiled, or one that is not."""
    with warnings.catch_warnings(action="ignore", category=VmSimWarning):
        yield lambda body: bot_file(body, UNCOMPILABLE * (request.param == "plain"))


@pytest.mark.parametrize(
    "rules", [{}, {"ending": "launch-together", "readings.mirror_lifts_current": True}]
)
@pytest.mark.filterwarnings("error::vm_sim.VmSimWarning")
def test_a_compiled_copy_of_baseline_gives_its_tables(rules):
    copy = play(f"{COPYCAT}:Copycat", 3_000, rules=rules)
    assert_same_tables(copy, play("baseline", 3_000, rules=rules))


def test_an_uncompiled_copy_gives_them_too_after_one_warning():
    line = next(n for n, text in enumerate(COPYCAT.read_text().split("\n"), 1) if "json." in text)
    with pytest.warns(VmSimWarning, match=f"copycat.py, line {line}: .*\n.* more slowly") as caught:
        copy = play(f"{COPYCAT}:UncompiledCopycat", 100)
    assert len(caught) == 1
    assert_same_tables(copy, play("baseline", 100))


def test_memory_and_luck_work_alike_compiled_or_not(bot_file):
    body = """
        rest: int = 3
        _turns: int = 0
        _visits: list[int] = [0] * 33
        def sail(self, view):
            self._turns += 1
            goal = SHIP if self._turns <= self.rest else random_choice(self.luck, view)
            self._visits[goal] += 1
            return goal if self._visits[goal] < 2 else nearest_island(view)
    """.rstrip(" ")
    with warnings.catch_warnings(action="error"):
        compiled = play(bot_file(body, "def guess(self, view):\n    return 0\n"), 20)
    with pytest.warns(VmSimWarning):
        assert_same_tables(play(bot_file(body, UNCOMPILABLE), 20), compiled)


def test_memory_is_reset_for_each_game(either_way):
    body = """
        _sailed: bool = False
        def sail(self, view):
            first, self._sailed = not self._sailed, True
            return nearest_island(view) if first else SHIP
    """.rstrip(" ")
    rules = {"spinner.faces": [30], "limits.rounds": 5, "deck.storm": 0}
    events = play(either_way(body), rules=rules).tables["events"].set_index("event")
    assert events.per_game["explorations"] == 4


def test_an_edit_always_takes_effect(bot_file):
    assert explorations(bot_file("def sail(self, view):\n    return SHIP\n")) == 0
    assert explorations(bot_file("def sail(self, view):\n    return nearest_island(view)\n")) > 0


def test_two_files_of_one_name_stay_two_bots(bot_file):
    idle = bot_file("def sail(self, view):\n    return SHIP\n", name="a/strategies.py")
    keen = bot_file("pass\n", name="b/strategies.py")
    wins = play([idle, keen]).tables["bots"].set_index("bot").wins
    assert wins.to_dict() == {"Mine": 0, "Mine #2": 60}


def test_two_sets_of_parameters_stay_apart():
    bots = play("homebody:pull=0,5, homebody:pull=3,homebody,homebody").tables["bots"]
    appearances = bots.set_index("bot").appearances.to_dict()
    assert appearances == {"homebody:pull=0.5": 60, "homebody:pull=3.0": 60, "homebody": 120}


IDLE = True


def test_a_script_bot_follows_its_parameters_and_the_values_that_it_reads(monkeypatch):
    def goal(view, idle):
        return SHIP if idle else nearest_island(view)

    class Drifter(Bot):
        lazy: bool = True

        def sail(self, view):
            return goal(view, self.lazy and IDLE)

    with warnings.catch_warnings(action="error"):
        assert explorations([Drifter]) == 0
        assert explorations([Drifter(lazy=False)]) > 0
        monkeypatch.setitem(globals(), "IDLE", False)
        assert explorations([Drifter]) > 0


def test_a_built_in_can_be_extended_through_a_toml_file(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('Name = "homebody:pull=1.0"\nfrom = "Homebody"\n[parameters]\nPULL = "1"\n')
    assert_same_tables(play([path]), play("homebody:pull=1"))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("return 31", "chose 31, which is not legal"),
        ("return -1", "chose -1, which is not legal"),
        ("return 64 + SHIP", "chose 96, which is not legal"),
        ("return None", "returned None"),
        ("return Card.STORM", "returned Card.STORM, which is no choice in sail"),
        ("raise ValueError('lost')", "raised ValueError: lost"),
        ("return 1 // (view.seat - view.seat)", "raised ZeroDivisionError"),
        ("return distance(view, 12)", "raised IndexError"),
        ("return view.players[4].x", "raised IndexError"),
        ("return progress_of(view, -1)", "raised IndexError"),
        ("return attack_action(Card.STORM, 9)", "raised ValueError"),
        ("return attack_action(Card.VOUCHER, 1)", "raised ValueError"),
        ("return can(view, play_action(Card.STORM))", "raised ValueError"),
        ("view.me.berrys = 99", "read-only"),
        ("view.bag[0] = 0", "read-only"),
        ("view.rules.prices.card = 1", "read-only"),
    ],
)
def test_a_fault_names_the_bot_its_line_the_choices_and_the_replay(either_way, statement, cause):
    body = f"""
        _sails: int = 0
        def sail(self, view):
            self._sails += 1
            if self._sails == 3:
                {statement}
            return nearest_island(view)
    """.rstrip(" ")
    with pytest.raises(RunError) as caught:
        play(either_way(body), workers=1)
    message = str(caught.value)
    line = BODY_LINE + (1 if cause.startswith(("chose", "returned")) else 4)
    for part in ("The bot Mine", cause, f"mine.py, line {line}\n", "32 (sail to the ship)"):
        assert part in message
    assert "replay" in message and "of game 0" in message


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def sail(self, view)\n    pass", "line 6: SyntaxError"),
        ("x = undefined", "line 6: NameError"),
        ("def sail(self, view):\n    return view.spin / 2", "a float is no choice"),
        ("def sail(self, view):\n    return np.random.randint(3)", "line 7.*random_choice"),
        ("def sail(self, view):\n    import secrets\n    return 0", "line 7.*random_choice"),
        ("def sail(self, view):\n    from numpy import random\n    return 0", "random_choice"),
        ("_dice = np.random.default_rng()", "random_choice"),
        ("def sial(self, view):\n    return 0", "Did you mean sail"),
        ("def sail(view):\n    return 0", r"def sail\(self, view\)"),
        ("def __init__(self, pull):\n    pass", "pull of Mine has no default"),
        ("def __init__(self):\n    1 / 0", "line 7: making a Mine raised ZeroDivisionError"),
        ("pull: float", "no default"),
        ("pull: float = 'far'", "must be a number"),
        ("_turns: int = None", "_turns of Mine must be a whole number"),
        ("_seen: list[int] = [0] * 10_000", "8,192"),
        ("name = 'two\\nlines'", "one line"),
        ("pass\n", None),
    ],
)
def test_a_broken_bot_gets_one_clear_message(bot_file, body, message):
    bot = bot_file(body + "\n") + ("" if message else ":pul=1")
    with pytest.raises(InputError, match=message or "has no parameter pul. It has none"):
        play(bot)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name = "x"', "from = "),
        ('from = "homebdy"', "line 1.*Did you mean homebody"),
        ('from = "homebody"\npull = 1', r"line 2.*under \[parameters\]"),
        ('from = "homebody"\n[parameters]\npul = 1', "line 3.*Did you mean pull"),
        ('from = "homebody"\n[parameters]\npull = 99', "line 3.*from 0 to 3"),
        ('from = "homebody"\nname = 4', "line 2.*name"),
        ('from = "missing.py"', "does not exist"),
    ],
)
def test_a_broken_toml_bot_gets_its_line(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        play([tmp_path / "mine.toml"])


def test_a_file_with_several_bots_needs_a_name():
    with pytest.raises(InputError, match="Name one of Copycat, UncompiledCopycat"):
        play(str(COPYCAT))


def test_a_numpy_table_and_a_numpy_answer_are_welcome():
    order = np.array([2, 1, 0], np.uint8)

    class Contrary(Bot):
        def guess(self, view):
            return order[0]

    with warnings.catch_warnings(action="error"):
        transcript = vm_sim.replay(game=0, seed=1, bots=[Contrary])
    assert "guesses Nami" in transcript and "guesses Zoro" not in transcript


@pytest.mark.parametrize("name", ["\U0001f3f4\u200d\u2620\ufe0f Luffy", "Barbe\u00a0Noire", "ゾロ"])
def test_a_name_may_be_any_text(tmp_path, name):
    (tmp_path / "mine.toml").write_text(f'name = "{name}"\nfrom = "baseline"', encoding="utf-8")
    assert list(play([tmp_path / "mine.toml"]).tables["bots"].bot) == [name]
