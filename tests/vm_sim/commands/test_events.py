import json
import re
from pathlib import Path

import pandas as pd
import pytest

import vm_sim
from simulator.engine import chunks
from vm_sim.cli import vm_sim as command_line

EDITIONS = sorted((Path(__file__).parents[2] / "editions").glob("*.toml"))
RUN = {"games": 300, "seed": 5, "bots": "baseline"}


def command(*words):
    return command_line.main(["events", *map(str, words)], standalone_mode=False)


def in_words(rows):
    """Categories are listed in the order in which they were met, which depends on the batches."""
    return rows.astype(dict.fromkeys(["event", "detail", "bot"], "string"))


@pytest.mark.parametrize("rules", [None, *EDITIONS], ids=lambda path: path and path.stem)
def test_events_summed_are_the_tables_of_the_same_run(rules):
    run = RUN | {"rules": rules, "bots": None}
    run |= {} if rules else {"ages": [6, 9, 35, 38], "dexterity": [0.3, 0.8, 1, 1]}
    rows, tables = vm_sim.events(**run), vm_sim.simulate(charts=False, **run).tables
    totals = rows.groupby("event", observed=False).amount.sum()
    assert len(tables["events"]) > 30
    for event in tables["events"].itertuples():
        assert totals[event.event] == event.total, event.event
    for flow in tables["economy"].itertuples():
        assert flow.kind == "held" or totals[f"{flow.resource}_{flow.flow}"] == flow.total
    for fate in ("drawn", "played", "mirrored"):
        assert totals[f"cards_{fate}"] == round(tables["card_use"][fate].sum() * RUN["games"])
    wins = rows[rows.event == "wins"]
    for table, column in (("seats", "seat"), ("bots", "bot")):
        for row in tables[table].itertuples():
            assert (wins[column] == getattr(row, column)).sum() == row.wins


@pytest.mark.parametrize(
    ("event", "sentence"),
    [
        ("tokens_drawn", r"Seat (?P<seat>\d) draws (?P<detail>\w+) from the bag"),
        ("explorations", r"Seat (?P<seat>\d) lands on (?P<detail>island \d+)"),
        ("turns_at_sea", r"Seat (?P<seat>\d) heads for (?P<detail>.+), and waits"),
        ("spins", r"Seat (?P<seat>\d) spins (.* makes it )?(?P<detail>\d+)\."),
        ("launches", r"Seat (?P<seat>\d) launches (?P<detail>.+) from"),
        ("attacks", r"Seat (?P<seat>\d) plays (?P<detail>.+) on seat (?P<other_seat>\d)"),
        ("fights", r"Seat (?P<seat>\d) fights Kuro, played by seat (?P<other_seat>\d)"),
        ("cards_mirrored", r"  (?P<detail>.+) is turned on seat (?P<seat>\d)"),
        (
            "tokens_stolen|tokens_forfeited",
            r"Seat (?P<seat>\d) loses (?P<detail>\w+) to seat (?P<other_seat>\d)",
        ),
        (
            "berrys_moved_by_card_tribute",
            r"Seat (?P<seat>\d) steals (?P<amount>\d) Berrys? from seat (?P<other_seat>\d)",
        ),
    ],
)
def test_the_rows_of_a_game_say_what_its_transcript_says(event, sentence, third_game):
    rows, turns = third_game
    told = [
        {"turn": str(turn), **found.groupdict()}
        for turn, text in enumerate(turns)
        for found in re.finditer(sentence, text)
    ]
    listed = rows[rows.event.str.fullmatch(event)]
    assert told and listed[list(told[0])].astype(str).to_dict("records") == told


@pytest.fixture(scope="module")
def third_game():
    run = {"seed": 1, "bots": "baseline", "rules": EDITIONS[0].with_stem("example")}
    rows = vm_sim.events(games=3, **run)
    return rows[rows.game == 2], vm_sim.replay(game=2, **run).split("\nTurn ")


def test_how_the_games_are_cut_up_changes_no_row(monkeypatch):
    run = RUN | {"games": 40, "bots": "child,baseline,random", "set": {"start_berrys": 2}}
    whole = vm_sim.events(**run)
    for name, value in {"PASS_GAMES": 7, "STRETCH": 500, "MOST_ALLOWANCE": 50}.items():
        monkeypatch.setattr(chunks, name, value)
    pd.testing.assert_frame_equal(in_words(vm_sim.events(**run)), in_words(whole))
    assert whole[whole.event == "berrys_at_start"].turn.tolist() == [0] * 3 * 40


def test_a_stretch_too_long_for_the_log_is_an_error_and_not_a_gap(monkeypatch):
    monkeypatch.setattr(chunks, "LOG_ENTRIES", 100)
    with pytest.raises(vm_sim.RunError, match="too many to list"):
        vm_sim.events(**RUN)


def test_the_command_writes_a_stored_run_s_games(tmp_path, capsys):
    vm_sim.simulate(out=tmp_path / "run", charts=False, **RUN)
    command(tmp_path / "run", "--out", tmp_path / "events", "--json")
    said, written = json.loads(capsys.readouterr().out), pd.read_parquet(tmp_path / "events")
    pd.testing.assert_frame_equal(in_words(written), in_words(vm_sim.events(**RUN)))
    assert (said["games"], said["seed"], said["out"]) == (300, 5, str(tmp_path / "events"))
    assert "ending" in said["assumed"] and written.attrs["seed"] == 5
    assert vm_sim.events(tmp_path / "run", games=2).game.max() == 1
    with pytest.raises(vm_sim.InputError, match="only 300 games"):
        vm_sim.events(tmp_path / "run", games=301)


@pytest.mark.parametrize("out", ["mine.parquet", "."])
def test_nothing_is_replaced_without_force(tmp_path, out):
    (tmp_path / "mine.parquet").write_text("mine")
    with pytest.raises(vm_sim.InputError, match=r"already exists|not empty"):
        command("--games", 1, "--out", tmp_path / out)
    assert (tmp_path / "mine.parquet").read_text() == "mine"
    command("--games", 1, "--out", tmp_path / out, "--force")
    assert len(pd.read_parquet(tmp_path / ("events.parquet" if out == "." else out)))


@pytest.mark.filterwarnings("ignore:The bot .* cannot be compiled")
def test_a_bot_s_fault_leaves_no_file(tmp_path):
    bot = tmp_path / "broken.py"
    bot.write_text(
        "import vm_sim\nclass Broken(vm_sim.Bot):\n    def sail(self, view):\n"
        "        return {}[view.turn]\n"
    )
    with pytest.raises(vm_sim.RunError, match="KeyError"):
        command("--bots", bot, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("games", ["20M", "1e12"])
def test_a_size_that_would_not_fit_is_sent_to_the_command(games):
    with pytest.raises(vm_sim.InputError, match=r"would not fit.* vm-sim events --games"):
        vm_sim.events(games=games)


def test_more_workers_are_said_to_be_of_no_use(recwarn):
    vm_sim.events(games=1, bots="baseline", workers=1)
    assert not [each for each in recwarn if each.category is vm_sim.VmSimWarning]
    with pytest.warns(vm_sim.VmSimWarning, match="one core"):
        vm_sim.events(games=1, bots="baseline", workers=4)


def test_the_command_names_only_the_traits_that_were_given(tmp_path, capsys):
    command("--games", 1, "--bots", "baseline", "--ages", "5,6,7,8", "--out", tmp_path)
    said = " ".join(capsys.readouterr().out.replace(str(tmp_path), "").split())
    assert "ages 5, 6, 7, 8" in said and "dexterity" not in said
