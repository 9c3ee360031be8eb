"""The replay page, in a real browser, against the game's transcript."""

import json
import re
from pathlib import Path

import pytest

import vm_sim
from simulator.engine.one_game import steps_of
from simulator.rules.edition import effects_of
from tests.browser.browsing import WIDTHS, faults_in, layout_faults, opened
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

# What a reader sees at each step, pressing one button over and over.
WALK = """(button) => {
  const all = (css, root = document) => [...root.querySelectorAll(css)];
  const text = (css, root = document) => root.querySelector(css)?.textContent ?? "";
  const number = (css, root) => Number(text(css, root).match(/\\d+/));
  const cell = (node) => node.dataset.cell.split(",").map(Number);
  const read = () => ({
    turn: number("#turn"),
    told: all("#told p").map((each) => each.textContent),
    overflows: document.documentElement.scrollWidth > innerWidth,
    table: {
      ship: cell(document.querySelector(".ship")),
      pawns: all(".pawn").map(cell),
      islands: all(".island").map((each) => [...cell(each), all("use", each)[0].href.baseVal]),
      deck: number(".deck"),
      bag: text(".in-bag").match(/\\d+/g).map(Number),
      players: all(".player").map((panel) => ({
        goods: [".berrys b", ".meat b", ".aim", ".wind"].map((css) => number(css, panel)),
        signs: [".launcher", ".storm", ".current"].map((css) => all(css, panel).length),
        crew: all(".token", panel).map((each) => each.textContent),
        cards: all(".card", panel).map((each) => each.textContent),
      })),
    },
  });
  const steps = Number(document.querySelector("#slider").max);
  const walk = [read(), ...Array.from({ length: steps }, () => {
    document.querySelector(button).click();
    return read();
  })];
  return JSON.stringify(walk);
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


def as_pattern(sentence):
    """The transcript keeps its recorded words for two things that the page says more clearly."""
    sentence = re.sub(r"finds no (\w+) to take", r"takes 0 \1", sentence)
    start, *passed = sentence.split(" waits off ")
    return re.escape(start) + (r" waits at sea at \(\d+,\d+\)\." if passed else "")


def test_each_step_forward_and_back_shows_the_transcripts_game(game):
    path, transcript, tables = game
    with opened(path, WIDTHS["phone"]) as tab:
        forward = json.loads(tab.evaluate(WALK, "#next"))
        assert faults_in(tab) == []
        tab.set_viewport_size({"width": WIDTHS["desktop"], "height": 800})
        assert faults_in(tab) == []
        back = json.loads(tab.evaluate(WALK, "#previous"))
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
            told = " ".join(as_pattern(sentence) for at in of_turn for sentence in at["told"])
            assert re.fullmatch(told, " ".join(story.split()))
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
        tab.click("#last")
        assert faults_in(tab) == []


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


@pytest.fixture(scope="module")
def seventh(tmp_path_factory):
    """Seat 1 wins it, from behind."""
    path = tmp_path_factory.mktemp("seventh") / "game.html"
    vm_sim.replay(game=7, seed=1, html=path)
    return path


def go_to(tab, step):
    tab.locator("#slider").fill(str(step))


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
def test_turning_points_and_advice_lead_to_their_steps(seventh, width):
    with opened(seventh, width) as tab:
        lines = tab.locator("#turning-points button").all_inner_texts()
        assert 3 <= len(lines) <= 6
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


def test_nothing_is_clipped_covered_or_left_to_hover(seventh):
    assert layout_faults(seventh) == []


def test_a_pawn_that_passes_an_island_is_drawn_and_told_so(seventh):
    with opened(seventh, WIDTHS["desktop"]) as tab:
        assert tab.locator(".pawn.at-sea").count() == 0
        assert "waits off the start island" in seventh.read_text("utf-8")
        go_to(tab, 196)
        told = "Seat 3 heads for island 5, and waits off island 10 without landing."
        assert tab.inner_text("#told").strip() == told
        boats = [pawn.locator(".water").is_visible() for pawn in tab.locator(".pawn").all()]
        assert boats == [False, False, True, True]  # Seat 4 is on open water.


def test_a_mark_shows_where_the_winner_takes_the_lead_for_good(seventh):
    with opened(seventh, WIDTHS["desktop"]) as tab:
        (line,) = tab.locator("#turning-points [data-frame]", has_text="lead for good").all()
        assert "seat 1 takes the lead for good" in line.inner_text()
        step = int(line.get_attribute("data-frame"))
        assert tab.locator(f"#marks [data-frame='{step}']").count() == 1
        steps = json.loads(tab.text_content("#game"))["steps"]
        leads = [each["chances"][0] == max(each["chances"]) for each in steps]
        assert all(leads[step:]) and not leads[step - 1]


def test_each_bot_is_described_beside_its_name(seventh):
    described = vm_sim.list_bots().set_index("bot")["description"]
    with opened(seventh, WIDTHS["phone"]) as tab:
        for panel in tab.locator(".player").all():
            assert described[panel.locator(".name").inner_text()] in panel.inner_text()


IS_IN_SIGHT = """(id) => {
  const { left, top, right, bottom } = document.getElementById(id).getBoundingClientRect();
  const shows = (y) => document.elementFromPoint((left + right) / 2, y)?.closest(`#${id}`);
  return Boolean(shows(top + 4) && shows(bottom - 4));
}"""
PLACES = """() => [...new Set(Array.from({ length: slider.max }, () => {
  document.getElementById("next").click();
  return ["graph", "board", "next"].map(
    (id) => Math.round(document.getElementById(id).getBoundingClientRect().top + scrollY)
  ).join();
}))]"""


def test_on_a_phone_a_jump_shows_the_board_and_the_whole_sentence(seventh):
    with opened(seventh, WIDTHS["phone"], height=640, has_touch=True) as tab:
        for jump in tab.locator("[data-frame]").all():
            jump.tap()
            assert tab.evaluate(IS_IN_SIGHT, "board") and tab.evaluate(IS_IN_SIGHT, "story")


@pytest.mark.parametrize("width", WIDTHS.values(), ids=WIDTHS)
def test_the_graph_the_board_and_the_buttons_stand_still(seventh, width):
    with opened(seventh, width) as tab:
        assert len(tab.evaluate(PLACES)) == 1


def test_a_tap_on_a_card_shows_its_text(seventh):
    with opened(seventh, WIDTHS["phone"], has_touch=True) as tab:
        go_to(tab, 196)
        for is_shown in (True, False):
            tab.locator(".card", has_text="Steal crew").tap()
            assert ("Steal 1 crew token" in tab.locator(".player").first.inner_text()) == is_shown


def test_a_step_has_an_address_that_outlives_a_reload(seventh):
    with opened(seventh, WIDTHS["desktop"]) as tab:
        go_to(tab, 196)
        tab.wait_for_url("**#step=196", timeout=5000)
        tab.reload()
        assert tab.evaluate("document.getAnimations().length") == 0  # No pawn glides in.
        assert tab.inner_text("#count").startswith("Step 196 ")
        for link, shown in [("step=12", 12), ("step=9999", 391), ("step=x", 0)]:
            tab.evaluate(f"location.hash = '{link}'")
            tab.wait_for_selector(f"#count:has-text('Step {shown} ')")


def test_space_presses_the_button_that_has_the_focus(seventh):
    with opened(seventh, WIDTHS["desktop"]) as tab:
        tab.press("#last", "Space")
        assert tab.inner_text("#count") == "Step 391 of 391"
        assert tab.get_attribute("#play", "aria-pressed") == "false"


def test_a_drag_needs_only_the_pointers_place(seventh):
    with opened(seventh, WIDTHS["phone"]) as tab:
        tab.evaluate("delete MouseEvent.prototype.movementX")  # as on an older iPhone
        tab.locator("#graph").hover(position={"x": 50, "y": 60})
        tab.mouse.down()
        tab.locator("#graph").hover(position={"x": 200, "y": 60})
        assert int(tab.input_value("#slider")) > 391 / 2


def test_the_page_speaks_plainly(seventh, tmp_path):
    assert not re.search("stop preparing|takes 0", seventh.read_text("utf-8"))
    ambush = {"do": ["you fight", "you fight"]}
    rules = {"crew.kinds": 4, "crew.to_win": 4, "prices.card": 2, "limits.rounds": 1}
    options = {"rules": {"faces": {"bones": ambush}}, "set": rules, "bots": "baseline"}
    vm_sim.replay(game=0, seed=1, html=tmp_path / "game.html", expert=False, **options)
    with opened(tmp_path / "game.html", WIDTHS["desktop"]) as tab:
        text = tab.inner_text("main")
    assert "Fight Kuro. Fight Kuro once more." in text and "three tokens" not in text
    before_the_list_of_keys = text.partition("The rules in force")[0]
    assert "2 Berrys" in before_the_list_of_keys
    assert not re.search(r"prices\.card|faces\.bones", before_the_list_of_keys)
