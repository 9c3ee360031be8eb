"""The board and the panels as modules of their own, drawing one seat's view of a live game."""

from importlib.resources import files

import pytest

from reports.output.replay import frame_of, setup_of
from simulator.engine.one_game import OneGame
from simulator.game.choices import SHIP, Decision
from simulator.rules.model import Rules
from simulator.rules.pieces import NOBODY
from tests.browser.browsing import served

FOLDER = files("reports.output") / "templates" / "replay"
PAGE = """<!DOCTYPE html><meta charset="utf-8"><style>{css}</style>{shapes}
<svg id="board" style="width: 500px"></svg><div id="players"></div>"""
DRAW = """async ([setup, frame]) => {
  const { createBoard } = await import("./board.js");
  const { createPlayers } = await import("./players.js");
  window.picked = [];
  createBoard(document.getElementById("board"), setup, (goal) => picked.push(goal))(frame);
  createPlayers(document.getElementById("players"), setup)(frame);
}"""
SETUP = setup_of(Rules(), [(name, "") for name in "ABCD"])


@pytest.fixture(scope="module")
def game():
    """Somebody must sail, with an island barred, and all hold cards."""
    game = OneGame(Rules(), 1).start()
    table = game.state.table
    while not (
        table.decision == Decision.SAIL
        and table.occupied
        and all(player.hand_size for player in table.players)
    ):
        game.play(game.choices[table.turn % len(game.choices) if table.decision else 0])
    return game


@pytest.fixture
def tab():
    css, shapes = ((FOLDER / name).read_text("utf-8") for name in ("board.css", "shapes.svg"))
    with served(FOLDER, PAGE.format(css=css, shapes=shapes)) as tab:
        yield tab


def test_a_seat_is_told_its_own_cards_and_goals_and_nobody_elses(game):
    table = game.state.table
    for viewer in (NOBODY, *range(4)):
        frame = frame_of(game.state, Rules(), viewer)
        assert frame["goals"] == (game.choices if viewer == table.seat else [])
        for seat, player in enumerate(frame["players"]):
            size, shown = table.players[seat].hand_size, sum(n for _, n in player["cards"])
            assert (shown, player["faceDown"]) == ((size, 0) if seat == viewer else (0, size))


def test_a_goal_is_reported_by_click_or_key_and_a_barred_island_is_not(game, tab):
    tab.evaluate(DRAW, [SETUP, frame_of(game.state, Rules(), game.state.table.seat)])
    for island in tab.locator(".island").all():
        island.click()
    tab.press(".ship", "Enter")
    assert len(game.choices) <= 12 and game.choices[-1] == SHIP
    assert tab.evaluate("picked") == game.choices
    assert tab.locator(".face-down").count() == 3


def test_counters_roles_and_a_designers_secrets_are_drawn_as_text(game, tab):
    frame = frame_of(game.state, Rules()) | {"counters": [["Tide", 2]]}
    frame["players"][0] |= {"counters": [["<i>pearls", 7]], "role": "Navigator"}
    frame["known"][0] = "Pearl bed"
    tab.evaluate(DRAW, [SETUP, frame])
    assert tab.locator(".role, .counter").all_inner_texts() == [
        "Navigator",
        "<i>pearls 7",
        "Tide 2",
    ]
    assert tab.locator(".secret").all_text_contents() == ["Pearl", "bed"]
