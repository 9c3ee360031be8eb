import io
import re
from dataclasses import replace
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import click
import pexpect
import pytest
from rich.cells import cell_len

import vm_sim
from simulator.rules.model import Rules
from tests.vm_sim.processes import PATIENCE, command_line, run
from vm_sim.pipeline.experts import evaluator_for

EDITIONS = sorted((Path(__file__).parents[2] / "editions").glob("*.toml"))
EDITIONS += sorted((Path(__file__).parents[2] / "mechanisms").glob("*.toml"))
PROMPT = "q quit): "
MENU_LINE = re.compile(r"^  ([ \d]\d)  (\S.*?)\r?$", re.MULTILINE)
TABLE = {"seed": 1, "bots": "baseline"}


def menu_in(screen):
    """The latest menu's entries, with their words."""
    return {entry.strip(): words for entry, words in MENU_LINE.findall(screen.rsplit("?", 1)[1])}


def eager(screen):
    """Does the first thing on offer, other than to stop or to wait at sea."""
    return next((entry for entry in menu_in(screen) if entry != "0"), "0")


@pytest.fixture
def typed(monkeypatch, capsys):
    """Plays with these entries, and gives all that was shown."""

    def play(*entries, **options):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in entries)))
        vm_sim.play(**TABLE | options)
        return capsys.readouterr().out

    return play


@pytest.fixture
def eagerly(monkeypatch, capsys):
    def play(most=10_000, **options):
        screens, asked = [], count()

        def answer(prompt):
            screens.append(capsys.readouterr().out)
            if PROMPT not in prompt or next(asked) == most:
                raise EOFError
            return eager(screens[-1])

        monkeypatch.setattr("builtins.input", answer)
        vm_sim.play(**TABLE | options)
        return "".join(screens)

    return play


def test_a_whole_game_in_a_terminal_and_the_same_one_from_a_pipe(tmp_path):
    options = ["play", "--seed", 3, "--bots", "baseline,you,baseline", "--no-expert"]
    program, *words = command_line(*options)
    terminal = pexpect.spawn(
        program, words, PATIENCE, dimensions=(24, 80), encoding="utf-8", cwd=tmp_path
    )
    terminal.delaybeforesend, terminal.logfile_read, entries = None, io.StringIO(), []
    with terminal:
        while terminal.expect_exact([PROMPT, "or just Enter): "]) == 0:
            entries.append(eager(click.unstyle(terminal.before)))
            terminal.sendline(entries[-1])
        entries.append("mine.html")
        terminal.sendline(entries[-1])
        terminal.expect(pexpect.EOF)
    seen = click.unstyle(terminal.logfile_read.getvalue()).replace("\r\n", "\n")
    assert terminal.exitstatus == 0 and len(entries) > 20
    assert re.search(r"^(You win,|Seat \d \(baseline\) wins) in \d+ turns", seen, re.MULTILINE)
    assert max(map(len, seen.splitlines())) <= 80
    page = (tmp_path / "mine.html").rename(tmp_path / "first.html").read_text("utf-8")

    piped = run(*options, input="\n".join(entries), cwd=tmp_path)
    assert piped.returncode == 0
    assert piped.stdout == seen[seen.index("You take seat 2") :]
    assert (tmp_path / "mine.html").read_text("utf-8") == page


def test_an_island_has_one_number_on_the_map_in_the_menu_and_in_the_story(typed):
    screen = typed()
    islands = {entry: words for entry, words in menu_in(screen).items() if entry != "0"}
    assert len(islands) > 1
    grid = screen.splitlines()
    top = next(at for at, line in enumerate(grid) if line.split()[:2] == ["-1", "0"])
    for entry, words in islands.items():
        assert words == f"land on island {entry}"
        x, y = re.search(rf"You land on island {entry}, at \((\d+),(\d+)\)", typed(entry)).groups()
        assert grid[top + int(y) + 2][3 * int(x) + 8 :][:3].strip() == entry


def test_a_wrong_entry_is_asked_again_and_changes_nothing(typed):
    wrong = ["", "99", "-1", "1.5", "ten", "\x1b[2J", "9" * 5000, "?"]
    screen = typed(*wrong, " 10 ")
    assert screen.count("Type one of 0, 1, 2,") == len(wrong) - 1 and "\x1b" not in screen
    assert screen[screen.index("  You land") :] == "  You land" + typed(10).split("  You land")[1]


def test_a_pipe_that_is_never_right_is_given_up_on(typed):
    with pytest.raises(vm_sim.InputError, match="in a row were wrong"):
        typed(*["x"] * 2000)


def test_undo_takes_back_a_choice_and_all_that_the_bots_did_after_it(typed):
    bots = {"bots": "random"}
    undone, direct = typed("u", 7, "undo", 10, **bots), typed(10, **bots)
    assert "nothing to undo" in undone and "You land on island 7" in undone
    assert undone.split("You land on island 10")[1] == direct.split("You land on island 10")[1]


def test_quitting_saves_the_page_that_was_asked_for(typed, tmp_path):
    screen = typed(10, "Q", 0, html=tmp_path / "game.html", expert=False)
    assert "You leave the game in turn 5." in screen
    assert "Seat 1 lands on island 10" in (tmp_path / "game.html").read_text("utf-8")


def test_a_hint_is_a_sound_choice_and_plays_nothing(typed):
    screen = typed("h", 10)
    (advised,) = re.findall(r"Hint: expert would choose (\d+)\.", screen)
    assert advised in {"1", "7", "10", "11"}  # the islands in reach
    assert screen.split("  You land")[1] == typed(10).split("  You land")[1]


def test_a_hint_from_an_expert_that_has_learned_little_says_so(typed, monkeypatch):
    full = evaluator_for(Rules())
    hasty = SimpleNamespace(values=full.values, net=replace(full.net, effort=0.1))
    monkeypatch.setattr("vm_sim.commands.play.session.evaluator_for", lambda rules: hasty)
    assert "! The expert had only 10% of its usual learning" in typed("h")


def test_only_your_own_cards_are_named(eagerly):
    screen = eagerly(most=60, set={"start_berrys": 20, "deck.mirror": 30})
    assert set(re.findall(r"Seat \d draws (.*)\.", screen)) - {"Earthquake"} <= {
        "a card",
        *(f"{name} from the bag" for name in ("Zoro", "Usopp", "Nami")),
    }
    assert "draws a card" in screen and "You draw Mirror" in screen


@pytest.mark.parametrize("edition", EDITIONS, ids=lambda path: path.stem)
def test_any_edition_can_be_played_to_its_end(eagerly, edition):
    screen = eagerly(rules=edition, set={"limits.rounds": 12})
    assert re.search(r"You win|wins in|Unfinished", screen) and "! The ending is " in screen
    assert max(map(len, screen.splitlines())) <= 80


@pytest.mark.parametrize("size", [16, 22, 23, 64])
def test_any_board_and_any_name_fit_the_screen(eagerly, size):
    islands = {f"islands.{name}": size // 8 for name in ("berrys", "cards", "kuro", "meat")}
    rules = {"board.size": size, "cards.mirror.name": "海" * 50 + "\x1b[2J", "deck.mirror": 99}
    screen = eagerly(most=12, players=6, seat=6, set=rules | islands | {"start_berrys": 9})
    assert "海" in screen and "P6 is you" in screen
    assert all(line.isprintable() and cell_len(line) <= 80 for line in screen.splitlines())


def test_counters_options_and_secrets_are_named(eagerly):
    rules = {
        "counters.pearls.start": 2,
        "options.dive.do": "you gain 1 pearl",
        "house.offer": {"when": "turn start", "do": "you choose dive or nothing"},
        "secrets.reef.do": "you lose 1 pearl",
        "board.face_up": True,
    }
    screen = eagerly(most=3, set=rules)
    assert "What do you choose?\n   1  choose Dive: " in screen and "2  choose nothing" in screen
    assert "3 pearls" in screen and "Reef under" in screen


def test_people_who_share_a_terminal_never_see_each_others_cards(monkeypatch, capsys):
    seen, asked = [], count()

    def answer(prompt):
        seen.append(capsys.readouterr().out + prompt)
        if next(asked) == 40:
            raise EOFError
        return eager(seen[-1]) if PROMPT in prompt else ""

    monkeypatch.setattr("builtins.input", answer)
    monkeypatch.setattr("vm_sim.commands.play.session.is_typing", lambda: True)
    monkeypatch.setattr("click.utils.should_strip_ansi", lambda *_: False)
    vm_sim.play(seed=1, bots="you,you,child", set={"start_berrys": 20, "deck.mirror": 60})
    screens = [click.unstyle(each) for each in "".join(seen).split("\x1b[3J")]
    holders = []
    for screen in screens:
        (seat,) = re.findall(r"Pass the keyboard to seat (\d)", screen)
        assert not re.search(r"draws (Mirror|Storm|Voucher|Steal)", screen)
        if "You hold" in screen.partition("nobody else is looking")[2]:
            assert "You hold" not in screen.partition("nobody else is looking")[0]
            holders.append(seat)
    assert set(holders) == {"1", "2"} and any("Seat 3 spins" in each for each in screens)


def test_people_and_bots_sit_in_the_order_given(typed):
    screen = typed(bots="baseline,random", seat=2, ages="40,6", dexterity="1,0.5")
    assert "You take seat 2, in place of random." in screen
    assert "Seat 2: you, age rank 1 (the youngest), dexterity 0.5" in screen


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seat": 0}, "from 1 to 4, not 0"),
        ({"seat": 5}, "from 1 to 4, not 5"),
        ({"bots": "you"}, "name every seat"),
        ({"bots": "you,child,you", "seat": 1}, "Keep one"),
        ({"bots": "child,you", "seat": 1}, "Keep one"),
        ({"html": "game.txt"}, "must end in .html"),
    ],
)
def test_bad_options_are_refused_before_the_game(options, message):
    with pytest.raises(vm_sim.InputError, match=message):
        vm_sim.play(**options)
