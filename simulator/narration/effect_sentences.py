"""The sentences for cards, faces of the wheel and house rules, in their designer's names."""

from simulator.game.choices import FIRST_ACTION
from simulator.game.conditions import held, meets, obtained, targets_of
from simulator.game.events import (
    EVENTS,
    Event,
    Fate,
    designed_flows,
    event_keys,
    payments_for,
    picks_of,
)
from simulator.game.packed import FIRST_HOUSE_RULE, FIRST_SECRET, numbered_effects
from simulator.narration.story import Sentence, Story
from simulator.narration.words import counted, listed, secret_name, token_name
from simulator.native.bits import has, members
from simulator.rules.effect_tables import FACES
from simulator.rules.effects import Effect, Step, Target, Verb, When, Who
from simulator.rules.goods import Kind
from simulator.rules.language import VERBS
from simulator.rules.pieces import BERTHS, NO_ISLAND

PRINTED_FACES = {
    "berrys": "Berrys",
    "bones": "bones: nothing",
    "cards": "cards",
    "flag": "the flag",
    "fruit": "the fruit",
    "ship": "the ship",
    "kuro": "Kuro",
}
SHOWN = (When.SPUN, When.TURNED)
NAMING_AN_EFFECT = (
    Event.CARDS_DISCARDED,
    Event.EFFECTS_CUT_SHORT,
    Event.ACTIONS_USED,
    Event.ACTIONS_MIRRORED,
)


def face_name(face: Effect) -> str:
    """As it follows "The wheel shows"."""
    is_printed = not face.designed and face.name == FACES.usual_name(face.id)
    return PRINTED_FACES[face.id] if is_printed else face.name


class EffectSentences:
    def __init__(self, story: Story) -> None:
        self.story, self.table, effects = story, story.table, story.effects
        self._numbered = numbered_effects(effects)
        keys, packed = event_keys(story.rules), self.table.packed.effects
        self._flows = {keys.index(flow.event): flow for flow in designed_flows(story.rules)}
        self._shown = {
            packed[at].spins: at for at, each in self._numbered.items() if each.when in SHOWN
        }
        self._picks = {keys.index(picks_of(option)): option for option in effects.options}
        self._step = Step(Who.YOU, Verb.GAIN)  # the latest of a designed effect
        self._is_picked = False  # whether a player has picked among that step's options

    def tells(self, event: int) -> bool:
        return event in NAMING_AN_EFFECT or event in self._shown or event >= EVENTS

    def event(self, event: int, seat: int, amount: int, detail: int) -> None:
        story = self.story
        if event in self._shown:
            self._say_what_shows(self._shown[event], seat)
        elif event in self._picks:
            story.say(f"{story.does(seat, 'choose')} {self._picks[event].name}.")
            self._is_picked = True
        elif event in self._flows and amount:
            _, effect, good, _ = self._flows[event]
            what, is_price = (
                f"{amount} {good.noun(amount)}",
                event_keys(story.rules)[event] == payments_for(effect),
            )
            story.say(
                f"{story.does(seat, 'pay')} {what}."
                if is_price
                else self._moved(what, seat, detail)
            )
        elif event == Event.CARDS_DISCARDED:
            loses, name = story.does(seat, VERBS[Verb.LOSE].word), self._numbered[detail].name
            story.say(Sentence(f"{loses} {name}.", (seat,), f"{loses} a card."))
        elif event == Event.EFFECTS_CUT_SHORT:
            story.say(
                f"{self._numbered[detail].name} is cut short, as effects may not go on for ever."
            )
        elif event == Event.ACTIONS_USED:
            story.say(f"{story.does(seat, 'use')} {self._numbered[detail].name}.")
        elif event == Event.ACTIONS_MIRRORED:
            self.card(Fate.MIRRORED, seat, detail)

    def _say_what_shows(self, number: int, seat: int) -> None:
        story, effect = self.story, self._numbered[number]
        if effect.when == When.SPUN:
            story.say(f"The wheel shows {face_name(effect)}.")
        else:
            story.say(
                f"The island is turned over: {secret_name(number - FIRST_SECRET, story.rules)}."
            )
        self._say_if_idle(number, seat)

    def card(self, fate: int, seat: int, card: int) -> None:
        story, effect = self.story, self._numbered[card]
        if fate == Fate.MIRRORED:
            story.say(f"{effect.name} is turned on {story.name(seat)}.")
        elif fate == Fate.PLAYED:
            story.say(f"{story.does(seat, 'play')} {effect.name}.")
            if effect.when == When.DRAWN:
                self._say_if_idle(card, seat)
        else:
            draws = story.does(seat, "draw")
            if has(story.game.profiles[seat].blank_cards, card):
                blank = "which is blank for this seat and goes under the deck"
                story.say(f"{draws} {effect.name}, {blank}.")
            else:
                known_to = None if effect.when == When.DRAWN else (seat,)
                story.say(Sentence(f"{draws} {effect.name}.", known_to, f"{draws} a card."))

    def passed_card(self, card: int, giver: int, receiver: int) -> None:
        names = self._numbered[card].name, "a card"
        known, unknown = (self._moved(name, receiver, giver) for name in names)
        self.story.say(Sentence(known, (giver, receiver), unknown))

    def effect(self, effect: int, you: int, targets: int) -> None:
        story, begun = self.story, self._numbered[effect]
        aimed_at = listed(story.name(seat) for seat in members(targets, you))
        if begun.when == When.CALLED:
            if not self._is_picked:
                story.say(f"{begun.name} happens.")
        elif effect >= FIRST_HOUSE_RULE:
            aim = f", aimed at {aimed_at}" if targets else ""
            story.say(f"The house rule {begun.name} applies to {story.name(you)}{aim}.")
        elif targets and effect >= FIRST_ACTION:
            story.say(f"It is aimed at {aimed_at}.")
        elif targets:
            story.correct(f"{story.does(you, 'play')} {begun.name} on {aimed_at}.")

    def step(self, effect: int, step: int, who: int, target: int, amount: int) -> None:
        """What a step does is told by its events. A designer must also see when it does nothing."""
        running = self._numbered[effect]
        if not running.designed:
            return
        self._step, self._is_picked = running.steps[step], False
        self.story.follow_ship()
        if sentence := self._without_event(self._step, who, target, amount):
            self.story.say(sentence)

    def _without_event(self, step: Step, who: int, target: int, amount: int) -> str | None:
        story, phrase = self.story, VERBS[step.verb]
        player = self.table.players[who]
        if step.verb in (Verb.SPIN_AGAIN, Verb.TURN_ISLAND) and player.ashore == NO_ISLAND:
            return f"{story.does(who, 'stand')} on no island, so nothing happens."
        if step.verb == Verb.RECRUIT and has(obtained(player), step.token):
            return (
                f"{story.subject(who)} already {story.verb(who, 'have')} {token_name(step.token)}."
            )
        if step.verb == Verb.RECRUIT and not self.table.bag[step.token]:
            return f"The bag holds no {token_name(step.token)}."
        if step.verb == Verb.BOARD and not player.in_hand:
            return f"{story.does(who, 'have')} no crew token to put aboard."
        if step.verb == Verb.SPIN_AGAIN:
            return f"{story.does(who, phrase.word)} again."
        if step.verb == Verb.MOVE_SHIP and amount % BERTHS == 0:
            return f"The ship {phrase.word} {counted(amount, 'berth')}, to where it was."
        if step.good is None:
            return None
        if amount == 0:
            receiver, giver = (target, who) if step.verb == Verb.GIVE else (who, target)
            return self._moved(f"0 {step.good.many}", receiver, giver)
        holder = target if step.verb == Verb.STEAL else who
        has_any, is_switch = (
            held(self.table.players[holder], step.thing),
            step.good.kind == Kind.SWITCH,
        )
        if step.verb == Verb.GAIN and has_any and is_switch:
            return f"{story.subject(who)} already {story.verb(who, 'have')} a {step.good.one}."
        taker = self.table.players[target if step.verb == Verb.GIVE else who]
        if step.verb != Verb.LOSE and held(taker, step.thing) == step.good.most:
            return f"There is no room for more {step.good.many}."
        if step.verb != Verb.GAIN and not has_any:
            noun = step.good.one if is_switch else step.good.many
            return f"{story.does(holder, 'have')} no {noun} to {phrase.word}."
        return None

    def _moved(self, what: str, seat: int, giver: int) -> str:
        """For the step in hand. Where something changes hands, `seat` is the one that gets it."""
        story, verb = self.story, self._step.verb
        if verb == Verb.GIVE:
            return f"{story.does(giver, VERBS[verb].word)} {what} to {story.name(seat)}."
        source = f" from {story.name(giver)}" if verb == Verb.STEAL else ""
        return f"{story.does(seat, VERBS[verb].word)} {what}{source}."

    def _say_if_idle(self, number: int, you: int) -> None:
        effect, packed = self._numbered[number], self.table.packed.effects[number]
        if not meets(self.table, packed.condition, you, you):
            self.story.say("Nothing happens, as its condition is not met.")
        elif effect.target != Target.NOBODY and not targets_of(self.table, packed, you):
            self.story.say("Nothing happens, as it finds no target.")
        elif effect.designed and not effect.steps:
            self.story.say("Nothing happens.")
