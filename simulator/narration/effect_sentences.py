"""The sentences for cards, faces of the wheel and house rules, in their designer's names."""

from simulator.game.conditions import held, meets, targets_of
from simulator.game.events import EVENTS, Event, Fate
from simulator.game.packed import FIRST_FACE, FIRST_HOUSE_RULE
from simulator.narration.story import Sentence, Story
from simulator.narration.words import amount_of, counted, listed
from simulator.native.bits import has, members
from simulator.rules.effect_tables import FACES
from simulator.rules.effects import Effect, Effects, Step, Target, Verb, When, Who
from simulator.rules.goods import Kind
from simulator.rules.language import VERBS
from simulator.rules.pieces import BERTHS

PRINTED_FACES = {
    "berrys": "Berrys",
    "bones": "bones: nothing",
    "cards": "cards",
    "flag": "the flag",
    "fruit": "the fruit",
    "ship": "the ship",
    "kuro": "Kuro",
}


def face_name(face: Effect) -> str:
    """As it follows "The wheel shows"."""
    is_printed = not face.designed and face.name == FACES.usual_name(face.id)
    return PRINTED_FACES[face.id] if is_printed else face.name


def numbered_effects(effects: Effects) -> dict[int, Effect]:
    """By their places in `PackedRules.effects`."""
    groups = {0: effects.cards, FIRST_FACE: effects.faces, FIRST_HOUSE_RULE: effects.house}
    return {place: each for first in groups for place, each in enumerate(groups[first], first)}


class EffectSentences:
    def __init__(self, story: Story) -> None:
        self.story, self.table, effects = story, story.table, story.effects
        self._numbered = numbered_effects(effects)
        faces = range(FIRST_FACE, FIRST_FACE + len(effects.faces))
        self._spun = {self.table.packed.effects[face].spins: face for face in faces}
        self._uses = {self.table.packed.effects[number].uses for number in self._numbered}
        self._step = Step(Who.YOU, Verb.GAIN)  # the latest of a designed effect

    def tells(self, event: int) -> bool:
        names_one = event in (Event.CARDS_DISCARDED, Event.EFFECTS_CUT_SHORT)
        return names_one or event in self._spun or event >= EVENTS

    def event(self, event: int, seat: int, amount: int, detail: int) -> None:
        story = self.story
        if event in self._spun:
            story.say(f"The wheel shows {face_name(self._numbered[self._spun[event]])}.")
            self._say_if_idle(self._spun[event], seat)
        elif event == Event.CARDS_DISCARDED:
            loses, name = story.does(seat, VERBS[Verb.LOSE].word), self._numbered[detail].name
            story.say(Sentence(f"{loses} {name}.", (seat,), f"{loses} a card."))
        elif event == Event.EFFECTS_CUT_SHORT:
            story.say(
                f"{self._numbered[detail].name} is cut short, as effects may not go on for ever."
            )
        elif amount and event not in self._uses:
            story.say(self._moved(amount_of(amount, self._step.thing), seat, detail))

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
        story, begun = self.story, self._numbered.get(effect)
        if begun is None:
            return
        aimed_at = listed(story.name(seat) for seat in members(targets, you))
        if effect >= FIRST_HOUSE_RULE:
            aim = f", aimed at {aimed_at}" if targets else ""
            story.say(f"The house rule {begun.name} applies to {story.name(you)}{aim}.")
        elif targets and effect >= FIRST_FACE:
            story.say(f"It is aimed at {aimed_at}.")
        elif targets:
            story.correct(f"{story.does(you, 'play')} {begun.name} on {aimed_at}.")

    def step(self, effect: int, step: int, who: int, target: int) -> None:
        """What a step does is told by its events. A designer must also see when it does nothing."""
        running = self._numbered.get(effect)
        if running is None or not running.designed:
            return
        self._step = running.steps[step]
        self.story.follow_ship()
        if sentence := self._without_event(self._step, who, target):
            self.story.say(sentence)

    def _without_event(self, step: Step, who: int, target: int) -> str | None:
        story, phrase = self.story, VERBS[step.verb]
        if step.verb == Verb.SPIN_AGAIN:
            return f"{story.does(who, phrase.word)} again."
        if step.verb == Verb.MOVE_SHIP and step.amount % BERTHS == 0:
            return f"The ship {phrase.word} {counted(step.amount, 'berth')}, to where it was."
        if step.good is None:
            return None
        if step.amount == 0:
            receiver, giver = (target, who) if step.verb == Verb.GIVE else (who, target)
            return self._moved(amount_of(0, step.thing), receiver, giver)
        holder = target if step.verb == Verb.STEAL else who
        has_any, is_switch = (
            held(self.table.players[holder], step.thing),
            step.good.kind == Kind.SWITCH,
        )
        if step.verb == Verb.GAIN and has_any and is_switch:
            return f"{story.subject(who)} already {story.verb(who, 'have')} a {step.good.one}."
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
        if not meets(self.table, you, packed.condition):
            self.story.say("Nothing happens, as its condition is not met.")
        elif effect.target != Target.NOBODY and not targets_of(self.table, packed, you):
            self.story.say("Nothing happens, as it finds no target.")
        elif effect.designed and not effect.steps:
            self.story.say("Nothing happens.")
