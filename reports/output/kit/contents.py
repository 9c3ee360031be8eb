"""What a kit holds, in words: its cards, its tokens, and what stands in for a launch."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import cycle
from typing import NamedTuple

from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import group_of
from simulator.rules.effects import Effect, Quantity, Verb, When
from simulator.rules.goods import Kind, Thing
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import CREW_NAMES
from simulator.rules.unplayable import unplayable
from simulator.rules.uses import all_steps, live_effects, live_steps
from simulator.rules.wording import Catalogue
from simulator.rules.wording.effect_texts import effect_name, effect_text, powers_of, role_text

COLOURS = ("#1d6fa5", "#c4372b", "#12855f", "#7048b8", "#b86e00", "#c2417f")
SEA, RED, GREEN, PURPLE, AMBER = COLOURS[:5]
MOST_SECTORS = 20  # of a spinner that stands in for a die
PICTURES = {Verb.MOVE_SHIP: "ship", Verb.BOARD: "ship", Verb.FIGHT: "kuro", Verb.SAIL: "boat"}
PICTURES |= {Verb.RECRUIT: "crew"}


class Piece(NamedTuple):
    name: str
    picture: str  # the ID of one of `shapes`
    copies: float = 1  # or a face's weight
    colour: str = SEA
    text: str = ""
    kind: str = ""  # such as "Attack"


@cache
def shapes() -> dict[str, str]:
    """The replay page's drawings and the kit's own, by ID, each on a square of 24."""
    folder = files("reports.output")
    svg = "".join((folder / at / "shapes.svg").read_text() for at in ("templates/replay", "kit"))
    return dict(re.findall(r'<symbol id="(.*?)".*?>(.*?)</symbol>', svg))


def picture_of(effect: Effect, rules: Rules) -> str:
    """That of its first step which has one. What it brings says more than what it costs."""
    steps = sorted(all_steps(effect, rules), key=lambda step: step.verb == Verb.LOSE)
    names = (
        ("counter" if s.good.id else s.good.key) if s.good else PICTURES.get(s.verb, s.verb.key)
        for s in steps
    )
    without = "star" if steps else "mirror" if effect.id == "mirror" else "nothing"
    return next((name for name in names if name in shapes()), without)


def _with_options(text: str, effects: list[Effect], rules: Rules, say: Catalogue) -> str:
    """Adds each option that the text names. The designer's own wording may name none."""
    options = {each.id: each for each in effects_of(rules).options}
    for call in (call for each in effects for s in all_steps(each, rules) for call in s.options):
        if call.id in options and call.name.casefold() in text.casefold():
            said = effect_text(options.pop(call.id), say)
            text += "\n" + say("kit.option", name=say.quoted(call.name), text=said)
    return text


def piece_of(effect: Effect, rules: Rules, say: Catalogue) -> Piece:
    text, kind, colour = effect_text(effect, say), "played", GREEN
    if effect.is_mirror:
        kind, colour = "answer", PURPLE
    elif effect.mirror or effect.when == When.DRAWN:
        kind, colour = ("attack", RED) if effect.mirror else ("drawn", AMBER)
    name = effect_name(effect, say)
    if name == say("names.cards.voucher") and (effect.designed or rules.rewards.voucher != 4):
        name = say("kit.voucher")  # The French name says what the printed one is worth.
    text = _with_options(text, [effect], rules, say)
    return Piece(name, picture_of(effect, rules), effect.weight, colour, text, say(f"kit.{kind}"))


def pieces_in(group: str, rules: Rules, say: Catalogue, *whens: When) -> list[Piece]:
    """Of these moments, or of all. The characters' powers are left out: they are on their cards."""
    effects = effects_of(rules)
    powers = [each for role in effects.roles for each in powers_of(role, effects)]
    live = (each for each in live_effects(rules) if each.when in (whens or When))
    mine = (each for each in live if group_of(each).name == group and each not in powers)
    return [piece_of(each, rules, say) for each in mine]


def characters(rules: Rules, say: Catalogue) -> Iterator[Piece]:
    effects = effects_of(rules)
    for role, colour in zip(effects.roles, cycle(COLOURS)):
        text = _with_options(role_text(role, effects, say), powers_of(role, effects), rules, say)
        yield Piece(role.name, "character", 1, colour, text, say("kit.character"))


def counts_rounds(rules: Rules) -> bool:
    asked = effects_of(rules).quantities
    return rules.limits.rounds < Rules().limits.rounds or Quantity.ROUND in asked


def tokens(rules: Rules, say: Catalogue) -> Iterator[Piece]:
    players, gained = rules.players, {step.thing for step in live_steps(rules)}
    for seat in range(players):
        yield Piece(say("kit.tokens.pawn", n=seat + 1), "boat", 1, COLOURS[seat])
    yield Piece(say("names.faces.ship"), "ship")
    for name, colour in zip(CREW_NAMES[: rules.crew.kinds], COLOURS[2:] + COLOURS, strict=False):
        yield Piece(name, "crew", players, colour)
    yield Piece(say("things.berrys", n=1), "berrys", 5 * players)
    yield Piece(say("things.berrys", n=5), "berrys", 4 * players, RED)
    each_player = {Thing.MEAT: 4, Thing.LAUNCHER: 1, Thing.STORM: 1, Thing.CURRENT: 1}
    for thing, copies in (each_player | {Thing.WIND: 3, Thing.AIM: 3}).items():
        if thing in gained or thing in (Thing.MEAT, Thing.LAUNCHER):
            name = say(f"kit.tokens.{thing.key}", n=aim_in_a_pip(rules))
            yield Piece(name, thing.key, copies * players)
    for counter, colour in zip(effects_of(rules).counters, cycle(reversed(COLOURS))):
        holders = 1 if counter.kind == Kind.SHARED else players
        ones, fives = (counter.most, 0) if counter.most <= 6 else (4, min(counter.most // 5, 4))
        for worth, copies in ((1, ones), (5, fives)):
            if copies:
                name = say("things.any", n=worth, x=counter.noun(worth))
                yield Piece(name, "counter", copies * holders, colour)


def launch_chances(rules: Rules) -> list[float]:
    """From 1 cell away, to the far side of the board."""
    launch = rules.launch
    return [max(launch.floor, launch.chance - launch.falloff * d) for d in range(rules.board.size)]


def launch_die(rules: Rules) -> int:
    """The smallest that gives every chance, and every bonus of aim, to within half a point."""
    aims = [step.amount for step in live_steps(rules) if step.thing == Thing.AIM]
    shares = launch_chances(rules) + [aim / 100 if isinstance(aim, int) else 0.01 for aim in aims]
    for die in (10, 20) if aims else (6, 10, 20):
        if all(abs(round(share * die) / die - share) < 0.005 for share in shares):
            return die
    return 100


def aim_in_a_pip(rules: Rules) -> int:
    return 100 // launch_die(rules)


def dice(rules: Rules) -> list[int]:
    """The sides of each that the rules call for."""
    rolled = {step.amount for step in live_steps(rules) if step.verb == Verb.ROLL}
    rolled |= set() if rules.ending == Ending.COLLECT else {launch_die(rules)}
    return sorted(sides for sides in rolled if isinstance(sides, int) and sides > 1)


def not_for_a_table(rules: Rules, say: Catalogue) -> Iterator[str]:
    names = {each.name: effect_name(each, say) for each in live_effects(rules)}
    for kind, name, size in unplayable(rules):
        phrase: str = kind
        if kind == "die" and size <= MOST_SECTORS:
            phrase = "spun_die" if size else "any_die"
        name, share = say.quoted(names.get(name, name)), say.percent(size, 1)
        yield say(f"kit.unplayable.{phrase}", name=name, n=size, share=share)
