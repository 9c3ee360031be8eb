import pytest

import vm_sim
from simulator.rules.building import change_rules, load_rules
from simulator.rules.model import Rules
from vm_sim.web.edition_file import Conflict, EditionFile

COMMENTED = """# My box
edition = "Mine"  # for now
confirmed = ["prices.card", "players"]

[prices]
card = 2  # cheap

# The one that children like
[cards.toll]
do = ["you gain 1 meat"]  # or two?

# About the last rule
[house.help]
when = "turn start"
do = ["you gain 1 berry"]
"""
SPELLINGS = {
    "empty": "",
    "commented": COMMENTED,
    "whole": vm_sim.rules(),
    "dotted": 'prices.card = 2\nplayers = 3\nprices.meat = 2\ncards.toll.do = "you fight"\n',
    "inline": "prices = { card = 2 }\ndeck = { storm = 1 }\n",
    "loose": "Start-Berrys = 1\n[Prices]\nCard = 2",
}
CHANGES = {
    "start_berrys": 4,
    "prices.card": 5,
    "prices.launcher": 1,
    "launch.chance": "65%",
    "spinner.faces": "2, 3, 4",
    "cards.gift.name": 'A "gift" <b>\\',
    "cards.gift.do": ["you gain 1 card"],
    "deck.gift": 2,
}


@pytest.fixture
def opened(tmp_path):
    def open_file(text):
        (path := tmp_path / "mine.toml").write_bytes(text.encode())
        file = EditionFile(path, tmp_path / "scratch.toml")
        file.refresh()
        return file

    return open_file


def change(file, changes):
    file.write(file.with_changes(changes)[0], file.revision)
    return file.path.read_text("utf-8")


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_keys_are_set_and_removed_however_the_file_spells_them(opened, text):
    file = opened(text)
    expected = change_rules(file.rules, CHANGES | {"launch.chance": 0.65})
    saved = change(file, CHANGES)
    assert load_rules(file.path) == expected
    comments = [line[line.index("#") :] for line in text.splitlines() if "#" in line]
    assert [line[line.index("#") :] for line in saved.splitlines() if "#" in line] == comments
    change(file, dict.fromkeys(CHANGES))
    assert file.rules.prices.card == 3 and "gift" not in str(file.rules.tables)


def test_an_edit_touches_only_its_own_lines(opened):
    saved = change(opened(COMMENTED), {"prices.card": 4, "prices.meat": 1, "cards.toll.do": None})
    assert saved == (
        COMMENTED.replace("card = 2  # cheap\n", "card = 4  # cheap\nmeat = 1\n")
        .replace('"prices.card", ', "")
        .replace('[cards.toll]\ndo = ["you gain 1 meat"]  # or two?\n', "")
    )


def test_windows_line_ends_and_permissions_stay(opened):
    file = opened("players = 3\r\n# note\r\n")
    file.path.chmod(0o600)
    change(file, {"players": 5})
    assert file.path.read_bytes() == b"players = 5\r\n# note\r\n"
    assert file.path.stat().st_mode & 0o777 == 0o600


def test_a_change_made_elsewhere_is_not_overwritten(opened):
    file = opened("players = 3\n")
    seen = file.revision
    file.path.write_text("players = 5\n")
    with pytest.raises(Conflict):
        file.write("players = 2\n", seen)
    assert file.path.read_text() == "players = 5\n" and file.rules.players == 5


def test_a_file_that_cannot_be_read_is_not_overwritten_and_a_missing_one_is_made_again(opened):
    file = opened("players = 3\n")
    file.path.write_bytes(rich := b"{\\rtf1 players = 5}")
    file.refresh()
    with pytest.raises(vm_sim.InputError, match=r"not saved.*not plain text"):
        file.write("players = 2\n", file.revision)
    assert file.path.read_bytes() == rich
    file.path.unlink()
    file.write("players = 2\n", file.revision)
    assert file.rules.players == 2


@pytest.mark.parametrize("text", ["# \x01", "#\n" * 400_000], ids=["control", "long"])
def test_text_that_could_not_be_read_back_is_not_saved(opened, text):
    file = opened("players = 3\r\n")
    with pytest.raises(vm_sim.InputError, match="not saved"):
        file.write(text, file.revision)
    assert [each.read_bytes() for each in file.path.parent.iterdir()] == [b"players = 3\r\n"]


def test_a_change_that_makes_no_game_is_refused(opened):
    with pytest.raises(vm_sim.InputError, match="nobody could win"):
        opened("").with_changes({"crew.to_win": 4})


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("players = 3\n\nprices.card = = 2\n", 3),
        ('[cards.a]\ndo = [\n  "you fight",\n  "you dance",\n]\n', 4),
        ("board.size = 4\n", None),
    ],
)
def test_a_mistake_has_its_line(opened, text, line):
    file = opened(text)
    assert file.mistake.line == line and ".toml" not in str(file.mistake)
    assert file.rules == Rules()
