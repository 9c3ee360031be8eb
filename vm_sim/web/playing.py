"""A game for the page. It is only its rules, its seed, its seats and the people's choices."""

import json
from functools import lru_cache
from typing import Self

from reports.output.replay import frame_of, setup_of
from reports.wording.experts import doubts_about
from simulator.engine.one_game import OneGame
from simulator.game import choices
from simulator.game.board import islands_in_reach, move_towards
from simulator.game.choices import FIRST_ACTION, SHIP, STOP, UNAIMED, Decision
from simulator.game.events import Event
from simulator.game.packed import numbered_effects
from simulator.game.state import View
from simulator.narration.narrator import Narrator
from simulator.narration.story import Step
from simulator.native.bits import has
from simulator.rules.building import in_language
from simulator.rules.edition import effects_of
from simulator.rules.keys import KEYS, is_assumed
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import CREW_NAMES, NOBODY
from simulator.rules.wording import LANGUAGES, Catalogue, sentence
from simulator.rules.wording.rulebook import rule_in_words
from strategies.loading.binding import bind
from vm_sim.commands.play.screen import PURCHASES, launch_chance
from vm_sim.commands.replay.page import page_of
from vm_sim.pipeline.experts import evaluator_for, ready_to_play
from vm_sim.pipeline.options import Shared, parse_options
from vm_sim.pipeline.request import described_arm
from vm_sim.web.describing import changes_between, pieces_of, printed
from vm_sim.web.saved import Game, lineup
from vm_sim.web.workers import Json, Results

MOST_STEPS_SHOWN = 60
TOLD = ("prices.", "launch.", "spinner.")  # the keys that a player must know


class Sitting:
    """The game in progress, kept so that a choice need not replay all that came before it."""

    def __init__(self, deal: str) -> None:
        """`deal` is a `Game` as JSON."""
        game = Game.model_validate_json(deal)
        options = {"rules": game.rules, "seed": game.seed, "fixed_seats": True}
        self._arm, self._seed = described_arm(parse_options(Shared, options | lineup(game.seats)))
        self.people = [seat for seat, each in enumerate(game.seats) if each.is_person]
        self.made: list[int] | None = None  # by people

    def reach(self, wanted: list[int]) -> Self:
        """Play these choices as far as they are legal."""
        made, self.made = self.made, None  # If this is cancelled, the next call starts afresh.
        if made is None or wanted[: len(made)] != made:
            self.game, made = OneGame.of_run(ready_to_play(self._arm), self._seed, 0, bind), []
            self._narrator, self.steps = Narrator(self.game.state, self.game.rules), list[Step]()
            self.game.start()
            self._let_bots_play()
        for choice in wanted[len(made) :]:
            if choice not in self.game.choices:
                break
            made.append(choice)
            self._narrator.choice(choice)
            self.game.play(choice)
            self._let_bots_play()
        self.made = made
        return self

    def _let_bots_play(self) -> None:
        self.first_new = len(self.steps)
        self.steps += self._narrator.take_steps()
        while not self.game.over and self.game.state.table.seat not in self.people:
            self._narrator.choice(choice := self.game.ask())
            self.game.play(choice)
            self.steps += self._narrator.take_steps()


_latest_sitting = lru_cache(maxsize=1)(Sitting)


def _reached(game: Json) -> Sitting:
    return _latest_sitting(json.dumps(game | {"choices": []})).reach(game["choices"])


def play(game: Json, looking: int, lang: str, hint: bool) -> Results:
    """Of several people, only the one who must decide is shown a hand, and only if `looking`."""
    sitting, say = _reached(game), LANGUAGES[lang]
    one, rules, view = sitting.game, in_language(sitting.game.rules, lang), sitting.game.view()
    is_looking = looking == view.seat and not one.over
    viewer = sitting.people[0] if len(sitting.people) == 1 else looking if is_looking else NOBODY
    is_hidden = not one.over and viewer != view.seat and view.me.hand_size > 0
    pieces = pieces_of(rules, say)
    steps = [(at, step) for at, step in enumerate(sitting.steps) if step.told][-MOST_STEPS_SHOWN:]
    shown = {
        "setup": setup_of(rules, [(each["name"], "") for each in game["seats"]]) | pieces,
        "aim": sentence(rule_in_words(rules, "ending", say)),
        "is_aim_assumed": is_assumed(rules, "ending"),
        "changes": changes_between(Rules(players=rules.players), rules, say),
        "rules": [sentence(rule_in_words(rules, key, say)) for key in KEYS if key.startswith(TOLD)],
        "made": sitting.made,
        "steps": [
            {"turn": step.turn, "seat": step.seat, "told": step.sentences(viewer)}
            | ({"frame": frame_of(step.state, rules, viewer)} if at >= sitting.first_new else {})
            for at, step in steps
        ],
        "frame": frame_of(one.state, rules, viewer),
        "over": one.over,
        "decider": view.seat,
        "hidden": is_hidden,
    }
    if not one.over and not is_hidden:
        shown["decision"] = {"kind": Decision(view.decision).key, "spin": view.spin}
        shown["choices"] = [
            {"choice": choice, **_meaning(view, choice, rules, say)} for choice in one.choices
        ]
    yield shown
    if hint and "choices" in shown:
        evaluator = evaluator_for(one.rules)
        chances = {choice: float(chance) for choice, chance in evaluator.values(view).items()}
        yield shown | {"hint": {"chances": chances, "doubts": doubts_about(evaluator.net)}}


def _meaning(view: View, choice: int, rules: Rules, say: Catalogue) -> Json:
    """The kind of choice and its blanks, which the page puts in the players' language."""
    effects = numbered_effects(effects_of(rules))
    match view.decision:
        case Decision.CHOOSE:
            if option := effects.get(view.offer.options[choice]):
                return {"kind": "option", **printed(option, rules, say)}
            return {"kind": "nothing"}
        case Decision.SAIL:
            x, y, _ = move_towards(view, view.me, choice, view.spin)
            can_launch = view.me.in_hand and rules.ending != Ending.COLLECT
            aim = {"chance": launch_chance(view, x, y)} if can_launch else {}
            if choice == SHIP:
                return {"kind": "ship", **aim}
            is_near = has(islands_in_reach(view, view.me, view.spin), choice)
            return {"kind": "land" if is_near else "head", "number": choice + 1, **aim}
        case Decision.MIRROR:
            attack = printed(effects[view.card], rules, say)
            return {"kind": "mirror" if choice else "accept", **attack, "on": view.rival}
        case Decision.GUESS:
            return {"kind": "guess", "name": CREW_NAMES[choice], "in_bag": view.bag[choice]}
        case Decision.GIVE_UP if view.loss != Event.TOKENS_GIVEN:
            return {"kind": "give_up", "name": CREW_NAMES[choice]}
        case Decision.GIVE_UP | Decision.TAKE:
            kind = "take" if view.decision == Decision.TAKE else "give"
            return {"kind": kind, "name": CREW_NAMES[choice], "on": view.rival}
    if choice == STOP:
        return {"kind": "sit_out" if view.me.storm else "stop"}
    if bought := PURCHASES.get(choice):
        return {"kind": bought, "price": getattr(rules.prices, bought)}
    if choices.is_launch(choice):
        kind = "launch_all" if rules.ending == Ending.LAUNCH_TOGETHER else "launch"
        name = CREW_NAMES[choices.token_launched_by(choice)]
        return {"kind": kind, "name": name, "chance": launch_chance(view, view.me.x, view.me.y)}
    card, seat = choices.card_and_seat(choice)
    kind, on = "play" if card < FIRST_ACTION else "use", None if seat == UNAIMED else seat
    return {"kind": kind, **printed(effects[card], rules, say), "on": on}


def replay(game: Json, expert: bool) -> Results:
    """It shows every hand, so it is only for a game that is over."""
    one = _reached(game).game
    if one.over:
        yield {"page": page_of(one, [each["name"] for each in game["seats"]], expert, "Your game")}
