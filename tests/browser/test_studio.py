"""The studio as a designer meets it: a real server, and a real browser."""

import re

import pytest

from simulator.rules.building import load_rules
from tests.browser.browsing import faults_in, visited
from tests.vm_sim.processes import PATIENCE
from tests.vm_sim.web.serving import ENDLESS, serving

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE * 1000)

START = '# My notes\nedition = "Mine"\n'
MARKUP = '<img src=x onerror="alert(1)">&amp;'
GAMBLE_SEED = 1  # The first roll is no shark.
# Short, and with cards in every hand.
SHORT_GAME = """players = 2
limits.rounds = 3
time_up = "leader"
[house.deal]
when = "game start"
do = "you gain 2 cards"
[cards.mirror]
name = "<i>Glass"
"""


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("studio") / "mine.toml") as studio:
        yield studio


@pytest.fixture
def tab(studio):
    studio.write(START)
    with visited(studio.address, reduced_motion="reduce") as tab:
        tab.set_default_timeout(PATIENCE * 1000)
        yield tab


def go(tab, *links):
    for link in links:
        tab.get_by_role("link", name=link, exact=True).click()


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def saved(tab):
    expect(tab.locator("#saved")).to_contain_text("Saved in")


def verdict_on_length(tab):
    return tab.locator("#measure-minutes .chip")


def test_the_form_the_text_and_another_editor_stay_in_step(studio, tab):
    press(tab, "Crew tokens needed to win: less")
    expect(verdict_on_length(tab)).to_have_text("Shorter")
    go(tab, "Text")
    expect(tab.locator("#source")).to_have_value(f"{START}\n[crew]\nto_win = 2\n")
    tab.fill("#source", f"{START}prices.meat = 9\n")
    go(tab, "Rules")
    expect(tab.get_by_label("Berrys for one meat", exact=True)).to_have_value("9")
    expect(verdict_on_length(tab)).to_have_text("Longer")
    studio.file.write_text("prices.meat = 7\n")
    expect(tab.get_by_label("Berrys for one meat", exact=True)).to_have_value("7")


def test_typed_text_does_not_overwrite_a_change_made_elsewhere(studio, tab):
    go(tab, "Text")
    tab.route("**/api/write", lambda route: (studio.file.write_text("# theirs"), route.continue_()))
    tab.fill("#source", "# mine")
    expect(tab.locator(".verdict-of-text")).to_contain_text("changed in another editor")
    assert studio.file.read_text() == "# theirs"
    tab.unroute("**/api/write")
    press(tab, "Keep mine")
    saved(tab)
    assert studio.file.read_text() == "# mine"
    assert any("# theirs" in each.read_text() for each in studio.file.parent.rglob("*.json"))


def test_a_mistake_is_marked_at_its_line_and_takes_the_figures_away(tab):
    go(tab, "Text")
    tab.fill("#source", f"{START}prices.crad = 2\n")
    expect(tab.locator(".is-wrong")).to_have_text("prices.crad = 2")
    expect(tab.locator(".verdict-of-text")).to_contain_text("Line 3: There is no rule")
    expect(tab.locator("#figures")).to_contain_text("No figures")
    tab.reload()
    expect(tab.locator("#source")).to_have_value(re.compile("crad"))
    tab.fill("#source", f"{START}prices.card = 2\n")
    expect(tab.locator("#measures[data-games]")).to_be_visible()
    expect(tab.locator(".is-wrong")).to_have_count(0)


def test_outdated_work_is_cancelled_and_its_figures_are_never_shown(studio, tab):
    go(tab, "Text")
    expect(tab.locator("#measures[data-games]")).to_be_visible()
    latest = studio.call("state")["latest"]
    tab.fill("#source", ENDLESS)
    assert set(tab.locator("#measures .figure").all_inner_texts()) == {"…"}
    expect(tab.locator("#figures .headline .progress")).to_contain_text(re.compile(r"\d games"))
    assert set(tab.locator("#measures .figure").all_inner_texts()) == {"…"}
    tab.fill("#source", "crew.to_win = 1\n")
    expect(verdict_on_length(tab)).to_have_text("Shorter")
    assert studio.call("state")["latest"] == latest + 1  # The endless one was never measured.


def test_a_version_is_named_pinned_compared_and_restored(studio, tab):
    press(tab, "Berrys for a card: more")
    expect(verdict_on_length(tab)).to_be_visible()
    first, text = studio.call("state")["latest"], studio.file.read_text()
    press(tab, "Crew tokens needed to win: less")
    expect(verdict_on_length(tab)).to_have_text("Shorter")
    go(tab, "Versions")
    expect(tab.locator(f"#version-{first}")).to_contain_text("A card costs 4 Berrys, instead of 3")
    tab.get_by_label(f"Name of version {first}", exact=True).fill(MARKUP)
    tab.keyboard.press("Enter")
    press(tab, f"Pin Version {first + 1}")
    press(tab, f"Compare {MARKUP}")
    expect(tab.locator(".headline h2")).to_have_text(f"{MARKUP}, against Version {first + 1}")
    expect(verdict_on_length(tab)).to_have_text("Longer")
    press(tab, f"Restore {MARKUP}")
    expect(tab.locator(".headline h2")).to_contain_text("Your edition")
    assert studio.file.read_text() == text
    press(tab, "Pin Printed game")
    expect(tab.locator(".headline h2")).to_contain_text("the printed game")


def test_a_card_with_a_name_full_of_markup_is_made_mended_and_removed(studio, tab):
    go(tab, "Cards")
    press(tab, "New card")
    tab.get_by_label("Name", exact=True).fill(MARKUP)
    tab.get_by_label("Step 1", exact=True).fill("you gian 2 meat")
    expect(tab.locator(".preview")).to_contain_text("Did you mean gain?")
    tab.get_by_label("Step 1", exact=True).fill("you gain 2 meat")
    tab.get_by_label("Add a step").select_option("you steal 1 berrys")
    expect(tab.locator(".preview")).to_contain_text("Steal 1 Berry")
    press(tab, "Save")
    expect(tab.locator("#view .printed h3").last).to_have_text(MARKUP)
    expect(tab.locator("#figures")).to_contain_text(MARKUP)
    assert ["you gain 2 meat", "you steal 1 berrys"] in [
        list(value) for key, value in load_rules(studio.file).tables if key.endswith(".do")
    ]
    assert tab.locator("img").count() == 1  # the studio's own
    press(tab, f"Change {MARKUP}")
    press(tab, "Remove")
    expect(tab.locator("#view .printed")).to_have_count(9)
    assert studio.file.read_text() == START


def test_an_option_and_a_counter_come_and_go_with_the_steps_that_use_them(studio, tab):
    go(tab, "Wheel and islands")
    press(tab, "Change Bones")
    for kind, name in (("options", "Plongée"), ("counters", "Pearls")):
        tab.get_by_label("Add a step").select_option(kind)
        tab.get_by_label("Name", exact=True).fill(name)
    press(tab, "Save")
    expect(tab.get_by_label("Step 2", exact=True)).to_have_value("you gain 1 pearls")
    assert dict(load_rules(studio.file).tables)["faces.bones.do"] == (
        "you choose plongee or nothing",
    )
    press(tab, "Cancel")
    press(tab, "Change Bones")
    press(tab, "Back to the printed one")
    expect(tab.locator("dialog")).to_be_hidden()
    assert studio.file.read_text() == START


def test_a_character_brings_others_and_takes_its_power_away_with_it(studio, tab):
    go(tab, "Characters")
    press(tab, "New character")
    tab.get_by_label("Name", exact=True).fill("Cook")
    for name in ("Save", "Change Cook", "Give it a power", "Save"):
        press(tab, name)
    expect(tab.locator("#view .printed")).to_have_count(4)
    expect(tab.locator("#view .printed").first).to_contain_text("2 Berrys")
    press(tab, "Change Cook")
    press(tab, "Remove all characters")
    expect(tab.locator("#view .printed")).to_have_count(0)
    assert studio.file.read_text() == START


def test_a_gamble_is_taken_from_the_shelf_played_and_taken_out(studio, tab):
    go(tab, "Ideas")
    press(tab, "Add Press your luck")
    expect(tab.locator("#figures")).to_contain_text("“Wreck”")
    with_idea = studio.file.read_text()
    studio.write(f'{with_idea}\n[house.at_once]\nwhen = "turn start"\ndo = "do dive"\n')
    studio.call("new_game", seats=[{"is_person": True}, {}], seed=GAMBLE_SEED)
    tab.reload()
    go(tab, "Play")
    haul = tab.locator(".player.seat0 .counter b")
    expect(haul).to_have_text("3")
    press(tab, "Rules")
    expect(tab.locator("dialog")).to_contain_text("assumed")
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name=re.compile("^Surface")).press("Enter")
    expect(haul).to_have_text("0")
    studio.write(with_idea)
    tab.reload()
    go(tab, "Edit", "Ideas")
    press(tab, "Take out Press your luck")
    expect(tab.get_by_role("button", name="Add Press your luck")).to_be_visible()
    assert studio.file.read_text() == START


def test_two_people_play_a_whole_game_with_an_undo_and_a_reload(studio, tab):
    def settled():
        expect(tab.locator(".game")).to_have_attribute("aria-busy", "false")
        return tab.inner_text("#question")

    def hands():
        return [each.locator("button.card").count() for each in tab.locator(".player").all()]

    studio.write(SHORT_GAME)
    studio.call("new_game", seats=[{"is_person": True}, {}], seed=1)
    tab.reload()
    go(tab, "Play")
    settled()
    press(tab, "New game")
    tab.get_by_label("Player 2", exact=True).select_option("person")
    tab.get_by_label("Name 1").fill(MARKUP)
    tab.get_by_label("Name 2").fill("Léa")
    tab.route("**/new_game", lambda route: route.continue_(post_data=_seeded(route.request)))
    press(tab, "Start the game")
    passes, moves = set(), 0
    while "wins!" not in (question := settled()):
        if question.startswith("Pass the screen"):
            assert hands() == [0, 0] and not tab.locator(".choice").count()
            passes.add(question.removeprefix("Pass the screen to "))
            tab.click(".prompt .primary")
            continue
        assert hands()[0 if question.startswith("Léa") else 1] == 0
        islands = tab.locator(".island[data-goal]")
        (islands if islands.count() else tab.locator(".choice")).first.click()
        if (moves := moves + 1) == 3:
            settled()
            table = tab.inner_html("#board [class^=pawn] >> nth=0"), tab.inner_text(".supplies")
            tab.reload()
            settled()
            assert tab.get_attribute(".game", "data-made") == "3"
            assert table == (tab.inner_html(".pawn >> nth=0"), tab.inner_text(".supplies"))
            press(tab, "Undo")
            settled()
            assert tab.get_attribute(".game", "data-made") == "2"
    assert passes == {MARKUP, "Léa"} and moves > 6
    winner = question.removesuffix(" wins!")
    tab.get_by_label("Language").select_option("fr")
    expect(tab.locator("#question")).to_have_text(f"{winner} gagne !")
    press(tab, "Revoir la partie")
    expect(tab.locator("#slider")).to_be_visible()
    expect(tab.locator(".player .name")).to_have_text([MARKUP, "Léa"])


def _seeded(request):
    return request.post_data_json | {"seed": 3}


@pytest.mark.parametrize("width", [768, 1280])
def test_no_screen_is_clipped_or_covered(tab, width):
    tab.set_viewport_size({"width": width, "height": 1000})
    press(tab, "Crew tokens needed to win: less")
    expect(verdict_on_length(tab)).to_have_text("Shorter")
    for link in ("Ideas", "Cards", "Wheel and islands", "Reports", "Play"):
        go(tab, link)
        assert faults_in(tab) == [], link
