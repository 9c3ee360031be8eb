"""Listens to a game as it is played, and tells each event that a player would see happen."""

import re
import zlib
from dataclasses import replace
from typing import Any

from simulator.game import conditions, events
from simulator.game.announcing import listen
from simulator.game.board import cells_from_ship
from simulator.game.choices import FIRST_ACTION, Decision
from simulator.game.events import EVENTS, Event, Fate
from simulator.game.holdings import earthquake_moves_islands
from simulator.game.launch import hit_chance_of
from simulator.game.packed import FIRST_HOUSE_RULE, FIRST_SECRET, numbered_effects
from simulator.game.state import Game
from simulator.narration import words
from simulator.narration.board_map import draw_map
from simulator.narration.story import Sentence, Step
from simulator.narration.words import amount_of, cell_name, counted, crew_names, goal_name
from simulator.native.bits import has, members
from simulator.rules import effects
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import FACES
from simulator.rules.effects import Target, Verb, When
from simulator.rules.goods import Kind, Thing
from simulator.rules.language import VERBS
from simulator.rules.model import Rules
from simulator.rules.pieces import BERTHS, CREW_NAMES, NO_ISLAND, Card

# Counted for the reports, but not seen to happen, or else told in another sentence.
UNTOLD = {
    Event.DECISIONS,
    Event.IDLE_TURNS,
    Event.TURNS_SHORT_OF_GEAR,
    Event.TURNS_SHORT_OF_A_CARD,
    Event.KURO_CHOSEN_BY_AGE,
    Event.CARDS_BOUGHT,
    Event.MEAT_BOUGHT,
    Event.LAUNCHERS_BOUGHT,
    Event.MEAT_ON_LAUNCHES,
    Event.ATTACKS,
    Event.CARDS_PASSED,
    Event.FURTHER_SPINS,
    Event.CHOICES,
}

# A name in braces that `Narrator._filled` does not know is a verb, and agrees with the seat.
SENTENCES = {
    Event.STORMED_TURNS: "The Storm keeps {who} from sailing.",
    Event.ACTION_LIMITS_REACHED: "{Who} {have} reached the limit of actions in a turn.",
    Event.EXPLORATIONS: "{Who} {land} on {goal}, at {here}.",
    Event.TURNS_AT_SEA: "{Who} {head} for {goal}, and {wait} at sea at {here}.",
    Event.FIGHTS: "{Who} {fight} Kuro, played by {other}.",
    Event.FIGHTS_WON: "Kuro holds {token}: the fight is won.",
    Event.TOKENS_DRAWN: "{Who} {draw} {token} from the bag.",
    Event.TOKENS_FORFEITED: "{Who} {lose} {token} to {taker}.",
    Event.TOKENS_STOLEN: "{Who} {lose} {token} to {taker}.",
    Event.TOKENS_GIVEN: "{Who} {give} {token} to {taker}.",
    Event.TOKENS_DISCARDED: "{Who} {lose} {token} to the bag.",
    Event.TOKENS_RETURNED: "{Who} already {have} {token}, so this one goes to the bag.",
    Event.TOKENS_SUNK: "The miss sends {crew} to the bag.",
    Event.EMPTY_BAG: "The bag is empty, so nothing happens.",
    Event.EMPTY_DECK: "The deck is empty.",
    Event.FULL_HANDS: "{Who} {have} a full hand of {cards}, and {get} no more.",
    Event.STORMS_RAISED: "A Storm now waits for {who}.",
    Event.STORMS_LIFTED: "The Storm no longer waits for {who}.",
    Event.CURRENTS_RAISED: "{Who} can no longer move diagonally.",
    Event.CURRENTS_LIFTED: "{Who} can move diagonally again.",
    Event.LAUNCHERS_GAINED: "{Who} {gain} a launcher.",
    Event.LAUNCHERS_LOST: "{Who} {lose} the launcher.",
    Event.AIM_GAINED: "{Who} {gain} {amount} aim, for the next launch.",
    Event.WIND_GAINED: "{Who} {gain} {amount} wind, for the next spin.",
    Event.BERRYS_FROM_WHEEL: "{Who} {gain} {berrys}.",
    Event.BERRYS_FROM_ISLANDS: "{Who} {gain} {berrys}.",
    Event.BERRYS_FROM_FIGHTS: "{Who} {win} {berrys}.",
    Event.BERRYS_FROM_VOUCHERS: "{Who} {take} {berrys} from the bank.",
    Event.BERRYS_ON_CARDS: "{Who} {buy} a card for {berrys}.",
    Event.BERRYS_ON_MEAT: "{Who} {buy} meat for {berrys}.",
    Event.BERRYS_ON_LAUNCHERS: "{Who} {buy} a launcher for {berrys}.",
    Event.BERRYS_STOLEN: "{Who} {take} {berrys} from {other}.",
    Event.ROLLS: "{Who} {roll} {detail}.",
    Event.CHOICES_DECLINED: "{Who} {choose} nothing.",
    Event.FURTHER_SAILINGS: "{Who} {sail} as with a spin of {detail}.",
    Event.FURTHER_SAILINGS_AT_SEA: "{Who} {head} for {goal}, and {wait} at sea at {here}.",
    Event.SWAPS: "{Who} {swap} places with {other}, and {stand} at {here}.",
    Event.TOKENS_BOARDED: "{Who} {put} {token} aboard.",
    Event.LANDINGS_CANCELLED: "The wheel is not spun for this landing.",
    Event.ATTACKS_CANCELLED: "{Who} {escape} the attack.",
    Event.ACTIONS_USED: "{Who} {use} {effect}.",
    Event.ACTIONS_MIRRORED: "{effect} is turned on {who}.",
    Event.EFFECTS_CUT_SHORT: "{effect} is cut short, as effects may not go on for ever.",
    Event.MEAT_FROM_ISLANDS: "{Who} {gain} {amount} meat.",
    Event.MEAT_STOLEN: "{Who} {take} {amount} meat from {other}.",
}
NOTHING_TO_STEAL = {
    Event.BERRYS_STOLEN: "{Who} {find} no Berrys to take from {other}.",
    Event.MEAT_STOLEN: "{Who} {find} no meat to take from {other}.",
}
PASSING = "{Who} {head} for {goal}, and {wait} off LAND without landing."
# As they follow "The wheel shows", where that is not by their names.
PRINTED_FACES = {"bones": "bones: nothing", "cards": "cards"}
PRINTED_FACES |= {id: f"the {id}" for id in ("flag", "fruit", "ship")}


class Narrator:
    """Make it before the game starts, or when it waits. The seat `you` is called "you".

    The game calls `event`, `card`, `passed_card`, `effect` and `step`: see `announcing.tell`.
    """

    def __init__(self, game: Game, rules: Rules, you: int | None = None) -> None:
        self._game, self._table, self._rules, self._you = game, game.table, rules, you
        self._effects, self._keys = numbered_effects(effects_of(rules)), events.event_keys(rules)
        # An edition's events, by their keys; and those of a face or a secret that shows.
        self._flows = {flow.event: flow for flow in events.designed_flows(rules)}
        self._picks = {events.picks_of(option): option for option in effects_of(rules).options}
        shown = (at for at, each in self._effects.items() if each.when in (When.SPUN, When.TURNED))
        self._shown = {game.table.packed.effects[at].spins: at for at in shown}
        self._verb = Verb.GAIN  # of the latest step of a designed effect
        self._is_picked = False  # whether a player has picked among that step's options
        self._berth = game.table.berth
        self._told: list[Sentence] = []
        self._steps: list[Step] = []
        self._turn, self._seat = game.table.turn, game.table.active if game.table.turn else 0
        self._choices = 0
        self._began: tuple[int | None, int | None] = None, None
        listen(game, self)

    def take_steps(self) -> list[Step]:
        """The steps since the last call. Call it whenever the game waits, or is over."""
        self._cut()
        steps, self._steps = self._steps, []
        return steps

    def choice(self, choice: int) -> None:
        """Call it just before a choice is played. It tells those that leave no event behind."""
        seat = self._table.seat
        self._began = self._choices, seat
        self._choices += 1
        if self._table.decision == Decision.GUESS:
            self._say(f"{self._does(seat, 'guess')} {CREW_NAMES[choice]}.")
        elif self._table.decision == Decision.MIRROR and not choice:
            mirror, keeps = self._effects[Card.MIRROR].name, self._agreeing(seat, "keep")
            self._say(f"{self._does(seat, 'hold')} a {mirror}, but {keeps} it.", (seat,))

    def event(self, event: int, seat: int, amount: int, detail: int) -> None:
        key = self._keys[event]
        if event == Event.TURNS:
            self._cut()
            self._turn, self._seat = self._table.turn, seat
        elif event in self._shown:
            self._say_what_shows(self._shown[event], seat)
        elif key in self._picks:
            self._say(f"{self._does(seat, 'choose')} {self._picks[key].name}.")
            self._is_picked = True
        elif key in self._flows and amount:
            _, effect, good, _ = self._flows[key]
            what, is_price = f"{amount} {good.noun(amount)}", key == events.payments_for(effect)
            paid = f"{self._does(seat, 'pay')} {what}."
            self._say(paid if is_price else self._moved(what, seat, detail))
        elif event < EVENTS and event not in UNTOLD and (amount or event in NOTHING_TO_STEAL):
            self._say_event(Event(event), seat, amount, detail)

    def card(self, fate: int, seat: int, card: int) -> None:
        effect, draws = self._effects[card], self._does(seat, "draw")
        if fate == Fate.MIRRORED:
            self._say(f"{effect.name} is turned on {self._name(seat)}.")
        elif fate == Fate.PLAYED:
            self._say(f"{self._does(seat, 'play')} {effect.name}.")
            if effect.when == When.DRAWN:
                self._say_if_idle(card, seat)
        elif has(self._game.profiles[seat].blank_cards, card):
            blank = "which is blank for this seat and goes under the deck"
            self._say(f"{draws} {effect.name}, {blank}.")
        else:
            known_to = None if effect.when == When.DRAWN else (seat,)
            self._say(f"{draws} {effect.name}.", known_to, f"{draws} a card.")

    def passed_card(self, card: int, giver: int, receiver: int) -> None:
        known = self._moved(self._effects[card].name, receiver, giver)
        self._say(known, (giver, receiver), self._moved("a card", receiver, giver))

    def effect(self, number: int, you: int, targets: int) -> None:
        effect = self._effects[number]
        aimed_at = words.listed(map(self._name, members(targets, you)))
        if effect.when == When.CALLED:
            if not self._is_picked:
                self._say(f"{effect.name} happens.")
        elif number >= FIRST_HOUSE_RULE:
            aim = f", aimed at {aimed_at}" if targets else ""
            self._say(f"The house rule {effect.name} applies to {self._name(you)}{aim}.")
        elif targets and number >= FIRST_ACTION:
            self._say(f"It is aimed at {aimed_at}.")
        elif targets:
            self._correct(text=f"{self._does(you, 'play')} {effect.name} on {aimed_at}.")

    def step(self, number: int, place: int, who: int, target: int, amount: int) -> None:
        """What a step does is told by its events. A designer must also see when it does nothing."""
        if self._effects[number].designed:
            step = self._effects[number].steps[place]
            self._verb, self._is_picked = step.verb, False
            self._follow_ship()
            if sentence := self._without_event(step, who, target, amount):
                self._say(sentence)

    def _cut(self) -> None:
        self._follow_ship()
        snapshot = zlib.compress(bytes(self._game), 1)  # type: ignore[call-overload]
        self._steps.append(Step(self._turn, self._seat, tuple(self._told), snapshot, *self._began))
        self._told, self._began = [], (None, None)

    def _say(self, text: str, known_to: tuple[int, ...] | None = None, others: str = "") -> None:
        self._follow_ship()
        self._told.append(Sentence(text, known_to, others))

    def _correct(self, **fields: Any) -> None:
        """Change the latest sentence, now that more is known."""
        self._told[-1] = replace(self._told[-1], **fields)

    def _follow_ship(self) -> None:
        """Its move is no event."""
        if self._table.berth != self._berth:
            self._berth = self._table.berth
            self._say(f"The ship moves to {cell_name(self._table.ship_x, self._table.ship_y)}.")

    def _name(self, seat: int) -> str:
        return "you" if seat == self._you else words.seat_name(seat)

    def _agreeing(self, seat: int, verb: str) -> str:
        """The verb as it follows that seat's name."""
        if seat == self._you:
            return verb
        return "has" if verb == "have" else verb + ("es" if verb.endswith(("s", "h")) else "s")

    def _does(self, seat: int, verb: str) -> str:
        """The start of a sentence: "Seat 2 buys", or "You buy"."""
        return f"{words.capitalised(self._name(seat))} {self._agreeing(seat, verb)}"

    def _filled(self, sentence: str, seat: int, amount: int = 0, detail: int = 0) -> str:
        """Each blank is worked out only if asked for, as a detail may mean many things."""
        table, player = self._table, self._table.players[seat]
        blanks = {
            "Who": lambda: words.capitalised(self._name(seat)),
            "who": lambda: self._name(seat),
            "other": lambda: self._name(detail),
            "taker": lambda: self._name(table.seat if table.rival == seat else table.rival),
            "detail": lambda: str(detail),
            "amount": lambda: str(amount),
            "berrys": lambda: amount_of(amount, Thing.BERRYS),
            "cards": lambda: amount_of(player.hand_size, Thing.CARDS),
            "token": lambda: CREW_NAMES[detail],
            "crew": lambda: crew_names(detail),
            "goal": lambda: goal_name(detail),
            "here": lambda: cell_name(player.x, player.y),
            "effect": lambda: self._effects[detail].name,
        }

        def word(blank: re.Match[str]) -> str:
            return blanks[blank[1]]() if blank[1] in blanks else self._agreeing(seat, blank[1])

        return re.sub(r"\{(\w+)\}", word, sentence)

    def _say_event(self, event: Event, seat: int, amount: int, detail: int) -> None:
        table, player = self._table, self._table.players[seat]
        match event:
            case Event.SPINS:
                wind = f", and {player.wind} wind makes it {detail}" if player.wind else ""
                self._say(f"{self._does(seat, 'spin')} {detail - player.wind}{wind}.")
            case Event.FIGHTS_LOST:
                spared = "" if player.in_hand else ", with no token to give"
                self._say(f"Kuro holds {CREW_NAMES[detail]}: the fight is lost{spared}.")
            case Event.CARDS_DISCARDED:
                loses = self._does(seat, "lose")
                self._say(f"{loses} {self._effects[detail].name}.", (seat,), f"{loses} a card.")
            case Event.EARTHQUAKES:
                forgotten = "" if table.rules.board.face_up else " and forgotten"
                self._say(f"What the islands hide is shuffled{forgotten}.")
                if earthquake_moves_islands(table):
                    self._say("The islands are laid afresh.")
                    self._correct(new_map=tuple(draw_map(table)))
            case Event.LAUNCHES:
                cells = cells_from_ship(table, player.x, player.y)
                aim = f", with {amount_of(player.aim, Thing.AIM)}" if player.aim else ""
                launch = f"{crew_names(detail)} from {counted(cells, 'cell')}{aim}"
                chance = words.percent(hit_chance_of(table, player, cells))
                self._say(f"{self._does(seat, 'launch')} {launch}: {chance} chance.")
                self._say("A miss.")  # which has no event, so it stands until a hit replaces it
            case Event.HITS:
                self._correct(text=f"A hit! Aboard now: {crew_names(player.aboard)}.")
            case Event.WINS_ON_TIME:
                rounds = counted(conditions.round_number(table), "round")
                self._say(f"Time is up, after {rounds}. {self._why_it_leads(seat)}")
            case _:
                usual = SENTENCES.get(event, f"{{Who}}: {event.key.replace('_', ' ')} ({amount}).")
                self._say(self._filled(usual, seat, amount, detail))
                if clearer := self._clearer(event, seat, amount):
                    text = self._filled(clearer, seat, amount, detail)
                    self._correct(text=text, in_transcript=self._told[-1].text)

    def _clearer(self, event: Event, seat: int, amount: int) -> str | None:
        """For where the usual sentence would puzzle somebody who sees the board."""
        if event != Event.TURNS_AT_SEA:
            return None if amount else NOTHING_TO_STEAL[event]
        table, player, board = self._table, self._table.players[seat], self._rules.board
        start = board.size // 2 - board.start_size // 2
        lands = [goal_name(at) for at in range(table.island_count) if not player.distances[at]]
        if all(0 <= line - start < board.start_size for line in (player.x, player.y)):
            lands = ["the start island"]
        return PASSING.replace("LAND", lands[0]) if lands else None

    def _why_it_leads(self, seat: int) -> str:
        players = self._table.players
        scores = [conditions.progress(self._table, at) for at in range(len(players))]
        level = [players[at] for at, score in enumerate(scores) if score == scores[seat]]
        if len(level) == 1:
            return f"{self._does(seat, 'have')} the most progress."
        winner = f"{self._name(seat)} {'are' if seat == self._you else 'is'}"
        if sum(each.berrys == players[seat].berrys for each in level) > 1:
            return f"Of those with the most progress and then Berrys, {winner} the youngest."
        return f"Of those with the most progress, {winner} the richest."

    def _say_what_shows(self, number: int, seat: int) -> None:
        effect = self._effects[number]
        if effect.when == When.SPUN:
            is_printed = not effect.designed and effect.name == FACES.usual_name(effect.id)
            face = PRINTED_FACES.get(effect.id, effect.name) if is_printed else effect.name
            self._say(f"The wheel shows {face}.")
        else:
            secret = words.secret_name(number - FIRST_SECRET, self._rules)
            self._say(f"The island is turned over: {secret}.")
        self._say_if_idle(number, seat)

    def _say_if_idle(self, number: int, you: int) -> None:
        effect, packed = self._effects[number], self._table.packed.effects[number]
        if not conditions.meets(self._table, packed.condition, you, you):
            self._say("Nothing happens, as its condition is not met.")
        elif effect.target != Target.NOBODY and not conditions.targets_of(self._table, packed, you):
            self._say("Nothing happens, as it finds no target.")
        elif effect.designed and not effect.steps:
            self._say("Nothing happens.")

    def _without_event(self, step: effects.Step, who: int, target: int, amount: int) -> str | None:
        players, verb, good = self._table.players, step.verb, step.good
        already_has = self._filled("{Who} already {have}", who)
        if verb in (Verb.SPIN_AGAIN, Verb.TURN_ISLAND) and players[who].ashore == NO_ISLAND:
            return f"{self._does(who, 'stand')} on no island, so nothing happens."
        if verb == Verb.RECRUIT and has(conditions.obtained(players[who]), step.token):
            return f"{already_has} {CREW_NAMES[step.token]}."
        if verb == Verb.RECRUIT and not self._table.bag[step.token]:
            return f"The bag holds no {CREW_NAMES[step.token]}."
        if verb == Verb.BOARD and not players[who].in_hand:
            return f"{self._does(who, 'have')} no crew token to put aboard."
        if verb == Verb.SPIN_AGAIN:
            return f"{self._does(who, 'spin')} again."
        if verb == Verb.MOVE_SHIP and amount % BERTHS == 0:
            return f"The ship moves {counted(amount, 'berth')}, to where it was."
        if good is None:
            return None
        giver = target if verb == Verb.STEAL else who
        receiver = target if verb == Verb.GIVE else who
        if amount == 0:
            return self._moved(f"0 {good.many}", receiver, giver)
        has_any, is_switch = conditions.held(players[giver], good.thing), good.kind == Kind.SWITCH
        if verb == Verb.GAIN and has_any and is_switch:
            return f"{already_has} a {good.one}."
        if verb != Verb.LOSE and conditions.held(players[receiver], good.thing) == good.most:
            return f"There is no room for more {good.many}."
        if verb != Verb.GAIN and not has_any:
            noun = good.one if is_switch else good.many
            return f"{self._does(giver, 'have')} no {noun} to {verb.key}."
        return None

    def _moved(self, what: str, seat: int, giver: int) -> str:
        """For the step in hand. Where something changes hands, `seat` is the one that gets it."""
        if self._verb == Verb.GIVE:
            return f"{self._does(giver, 'give')} {what} to {self._name(seat)}."
        source = f" from {self._name(giver)}" if self._verb == Verb.STEAL else ""
        return f"{self._does(seat, VERBS[self._verb].word)} {what}{source}."
