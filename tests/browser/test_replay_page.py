"""The replay page, in a real browser, against the game's transcript."""

import json
import re
from pathlib import Path

import pytest

import vm_sim
from simulator.engine.one_game import steps_of
from simulator.rules.edition import effects_of
from tests.browser.browsing import WIDTHS, opened
from vm_sim.commands.replay import REPLAY, ReplayOptions, find_game

CREW = ["Zoro", "Usopp", "Nami", "Sanji", "Chopper", "Robin"]
SECRETS = ["berrys", "cards", "kuro", "meat", "unknown"]
MARKUP = "</script><img src=x onerror='throw 1'><!--&amp;{{ 1 }}"
EDITIONS = Path(__file__).parents[1] / "editions"
TAUNT = {"name": MARKUP, "target": "chosen", "do": ["you gain 5 aim", "target gains 1 wind"]}


class Marked(vm_sim.Bot):
    name = MARKUP


LARGEST = {"board.size": 64, "readings.earthquake": "places", "limits.rounds": 12}
LARGEST |= {f"islands.{secret}": 8 for secret in SECRETS[:4]} | {"spinner.faces": [9, 20]}
CASES = {
    "two players": {"players": 2},
    "six players": {"players": 6, "set": {"crew.kinds": 6, "crew.to_win": 1}},
    "largest board": {"set": LARGEST},
    "edition": {"rules": EDITIONS / "weather.toml"},
    "markup": {
        "bots": [Marked, "baseline", "baseline"],
        "rules": {"edition": MARKUP, "ending": "collect", "cards": {"taunt": TAUNT}},
        "set": {"deck.taunt": 30},
    },
}

# What a reader sees at each step, on the way to the end and then back.
WALK = """() => {
  const all = (css, root = document) => [...root.querySelectorAll(css)];
  const text = (css, root = document) => root.querySelector(css)?.textContent ?? "";
  const number = (css, root) => Number(text(css, root).match(/\\d+/));
  const cell = (node) => node.dataset.cell.split(",").map(Number);
  const read = () => ({
    turn: number("#turn"),
    told: all("#told p").map((each) => each.textContent),
    overflows: document.documentElement.scrollWidth > innerWidth,
    table: {
      ship: cell(document.querySelector("#the-ship")),
      pawns: all(".pawn").map(cell),
      islands: all(".island").map((each) => [...cell(each), all("use", each)[0].href.baseVal]),
      deck: number("#deck"),
      bag: text("#in-bag").match(/\\d+/g).map(Number),
      players: all(".player").map((panel) => ({
        goods: [".berrys b", ".meat b", ".aim", ".wind"].map((css) => number(css, panel)),
        signs: [".launcher", ".storm", ".current"].map((css) => all(css, panel).length),
        crew: all(".token", panel).map((each) => each.textContent),
        cards: all(".card", panel).map((each) => each.textContent),
      })),
    },
  });
  const steps = Number(document.querySelector("#slider").max);
  const walk = (button) => [read(), ...Array.from({ length: steps }, () => {
    document.querySelector(button).click();
    return read();
  })];
  return JSON.stringify([walk("#next"), walk("#previous")]);
}"""


def table_in(state, rules):
    table, names = state.table, [card.name for card in effects_of(rules).cards]

    def player(seat):
        held, hand = table.players[seat], zip(names, state.seats[seat].hand, strict=True)
        places = [
            "aboard"
            if held.aboard >> at & 1
            else "in hand"
            if held.in_hand >> at & 1
            else "missing"
            for at in range(rules.crew.kinds)
        ]
        return {
            "goods": [held.berrys, held.meat, held.aim, held.wind],
            "signs": [held.launcher, held.storm, held.current],
            "crew": [f"{name} {place}" for name, place in zip(CREW, places, strict=False)],
            "cards": [name + f" ×{copies}" * (copies > 1) for name, copies in hand if copies],
        }

    return {
        "ship": [table.ship_x, table.ship_y],
        "pawns": [[each.x, each.y] for each in table.players],
        "islands": [
            [table.island_x[at], table.island_y[at], f"#{SECRETS[table.known[at]]}"]
            for at in range(table.island_count)
        ],
        "deck": table.deck_size,
        "bag": list(table.bag),
        "players": [player(seat) for seat in range(rules.players)],
    }


@pytest.fixture(scope="module", params=CASES.values(), ids=CASES)
def game(request, tmp_path_factory):
    options = {"seed": 3, "bots": "baseline"} | request.param
    path = tmp_path_factory.mktemp("replay") / "game.html"
    transcript = vm_sim.replay(game=1, html=path, expert=False, **options)
    played = find_game(ReplayOptions(game=1), REPLAY.parse_shared(options))
    steps = [step for step in steps_of(played) if step.told or step.turn == 0 or played.over]
    return path, transcript, [table_in(step.state, played.rules) for step in steps]


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
def test_each_step_forward_and_back_shows_the_transcripts_game(game, width):
    path, transcript, tables = game
    with opened(path, width) as tab:
        forward, back = json.loads(tab.evaluate(WALK))
        assert tab.locator("img").count() == 0
    assert back == forward[::-1]
    assert [shown["table"] for shown in forward] == tables
    assert not any(shown["overflows"] for shown in forward)

    _, *parts = re.split(r"^Turn (\d+) .*\n", transcript, flags=re.MULTILINE)
    assert forward[-1]["told"].pop() == " ".join(transcript.split("\n\n")[-1].split())
    for turn, text in zip(map(int, parts[::2]), parts[1::2], strict=True):
        of_turn = [shown for shown in forward if shown["turn"] == turn]
        story, _, holdings = text.partition("\nHoldings")
        if "laid afresh" not in story:  # The transcript then draws a map.
            assert " ".join(story.split()) == " ".join(s for at in of_turn for s in at["told"])
        for seat, berrys, meat in re.findall(r"Seat (\d): (\d+) Berrys?, (\d+) meat", holdings):
            goods = of_turn[-1]["table"]["players"][int(seat) - 1]["goods"]
            assert goods[:2] == [int(berrys), int(meat)]
        for seat, x, y in re.findall(r"Seat (\d) (?:lands|heads).*? at \((\d+),(\d+)\)", story):
            assert of_turn[-1]["table"]["pawns"][int(seat) - 1] == [int(x), int(y)]


def test_names_full_of_markup_stay_text(tmp_path):
    vm_sim.replay(game=0, seed=1, html=tmp_path / "game.html", expert=False, **CASES["markup"])
    with opened(tmp_path / "game.html", WIDTHS["phone"]) as tab:
        assert MARKUP in tab.locator(".player .name").all_text_contents()
        assert MARKUP in tab.locator(".facts span").all_text_contents()
        assert tab.evaluate("document.documentElement.scrollWidth") <= WIDTHS["phone"]


def test_keys_mouse_and_play_all_move_the_game(tmp_path):
    vm_sim.replay(game=0, seed=1, players=2, html=tmp_path / "game.html", expert=False)
    with opened(tmp_path / "game.html", WIDTHS["desktop"]) as tab:
        last = int(tab.get_attribute("#slider", "max"))

        def step():
            return int(tab.inner_text("#count").split()[1])

        def after(*keys):
            for key in keys:
                tab.keyboard.press(key)
            return step()

        assert after("ArrowLeft") == 0
        assert after("ArrowRight", "ArrowRight", "ArrowLeft") == 1
        assert after("End", "ArrowRight") == last
        after("Home", *["Shift+ArrowRight"] * 5, "Shift+ArrowLeft")
        assert tab.text_content("#turn").startswith("Turn 4 ")

        box = tab.locator("#graph").bounding_box()
        tab.mouse.move(box["x"] + 50, box["y"] + 60)
        tab.mouse.down()
        tab.mouse.move(box["x"] + box["width"] / 2, box["y"] + 60, steps=3)
        assert step() == pytest.approx(last / 2, abs=last / 20)
        tab.mouse.up()
        tab.click("#slider")
        middle = step()
        assert after("ArrowRight") == middle + 1

        assert after("End", "ArrowLeft", "ArrowLeft", "Space") == last - 1
        tab.wait_for_selector("#play[aria-pressed=false]")
        assert step() == last
        assert tab.inner_text(".player.moving .chance") == "Winner"


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
def test_turning_points_and_advice_lead_to_their_steps(tmp_path, width):
    vm_sim.replay(game=0, seed=1, bots="baseline", html=tmp_path / "game.html")
    with opened(tmp_path / "game.html", width) as tab:
        lines = tab.locator("#turning-points button").all_inner_texts()
        assert 3 <= len(lines) <= 5
        for mark, line in zip(tab.locator("#marks button").all(), lines, strict=True):
            turn, seat, before, after = re.findall(r"\d+", line)[:4]
            chance = tab.locator(".chance").nth(int(seat) - 1)
            mark.click()
            assert tab.text_content("#turn").startswith(f"Turn {turn} ")
            assert chance.inner_text().strip("<>") == f"{after}%"
            tab.click("#previous")
            assert chance.inner_text().strip("<>") == f"{before}%"
        disagreement = tab.locator("#disagreements button").first
        disagreement.click()
        assert "the expert would" in tab.inner_text("#advice")
        assert disagreement.inner_text().endswith(tab.inner_text("#advice"))
