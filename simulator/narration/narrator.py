"""Listens to a game as it is played, and tells each event that a player would see happen."""

import zlib

from simulator.game.announcing import listen
from simulator.game.board import cells_from_ship
from simulator.game.choices import Decision
from simulator.game.conditions import progress, round_number
from simulator.game.events import Event
from simulator.game.holdings import earthquake_moves_islands
from simulator.game.launch import hit_chance_of
from simulator.game.state import Game
from simulator.narration.board_map import draw_map
from simulator.narration.effect_sentences import EffectSentences
from simulator.narration.story import Sentence, Step, Story
from simulator.narration.words import (
    amount_of,
    cell_name,
    counted,
    crew_names,
    goal_name,
    percent,
    token_name,
)
from simulator.rules.goods import Thing
from simulator.rules.model import Rules
from simulator.rules.pieces import Card


class Narrator:
    """Make it before the game starts, or when it waits. The seat `you` is called "you"."""

    def __init__(self, game: Game, rules: Rules, you: int | None = None) -> None:
        self._story = Story(game, rules, you)
        self._events, self._effects = EventSentences(self._story), EffectSentences(self._story)
        self.card, self.passed_card = self._effects.card, self._effects.passed_card
        self.effect, self.step = self._effects.effect, self._effects.step
        self._steps: list[Step] = []
        self._turn, self._seat = game.table.turn, game.table.active if game.table.turn else 0
        self._choices = 0
        self._began: tuple[int | None, int | None] = None, None
        listen(game, self)

    def choice(self, choice: int) -> None:
        """Call it just before a choice is played."""
        self._began = self._choices, self._story.table.seat
        self._choices += 1
        self._events.choice(choice)

    def event(self, event: int, seat: int, amount: int, detail: int) -> None:
        if event == Event.TURNS:
            self._cut()
            self._turn, self._seat = self._story.table.turn, seat
        elif self._effects.tells(event):
            self._effects.event(event, seat, amount, detail)
        elif amount != 0 or event in NOTHING_TO_STEAL:
            self._events.event(Event(event), seat, amount, detail)

    def take_steps(self) -> list[Step]:
        """The steps since the last call. Call it whenever the game waits, or is over."""
        self._cut()
        steps, self._steps = self._steps, []
        return steps

    def _cut(self) -> None:
        snapshot = zlib.compress(bytes(self._story.game), 1)  # type: ignore[call-overload]
        self._steps.append(Step(self._turn, self._seat, self._story.take(), snapshot, *self._began))
        self._began = None, None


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

# A name in braces that `_Blanks` does not give is a verb, and agrees with the seat.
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
    Event.MEAT_FROM_ISLANDS: "{Who} {gain} {amount} meat.",
    Event.MEAT_STOLEN: "{Who} {take} {amount} meat from {other}.",
}
NOTHING_TO_STEAL = {
    Event.BERRYS_STOLEN: "{Who} {find} no Berrys to take from {other}.",
    Event.MEAT_STOLEN: "{Who} {find} no meat to take from {other}.",
}
PASSING = "{Who} {head} for {goal}, and {wait} off LAND without landing."
OTHER_EVENT = "{Who}: {event} ({amount})."


class EventSentences:
    def __init__(self, story: Story) -> None:
        self.story, self.table = story, story.table

    def choice(self, choice: int) -> None:
        """Tell the choices that leave no event behind."""
        story, seat = self.story, self.table.seat
        if self.table.decision == Decision.GUESS:
            story.say(f"{story.does(seat, 'guess')} {token_name(choice)}.")
        elif self.table.decision == Decision.MIRROR and not choice:
            mirror, keeps = story.effects.cards[Card.MIRROR].name, story.verb(seat, "keep")
            story.say(Sentence(f"{story.does(seat, 'hold')} a {mirror}, but {keeps} it.", (seat,)))

    def event(self, event: Event, seat: int, amount: int, detail: int) -> None:
        story, player = self.story, self.table.players[seat]
        match event:
            case Event.SPINS:
                wind = f", and {player.wind} wind makes it {detail}" if player.wind else ""
                story.say(f"{story.does(seat, 'spin')} {detail - player.wind}{wind}.")
            case Event.FIGHTS_LOST:
                spared = "" if player.in_hand else ", with no token to give"
                story.say(f"Kuro holds {token_name(detail)}: the fight is lost{spared}.")
            case Event.EARTHQUAKES:
                forgotten = "" if self.table.rules.board.face_up else " and forgotten"
                story.say(f"What the islands hide is shuffled{forgotten}.")
                if earthquake_moves_islands(self.table):
                    new_map = tuple(draw_map(self.table))
                    story.say(Sentence("The islands are laid afresh.", new_map=new_map))
            case Event.LAUNCHES:
                self._launch(seat, detail)
            case Event.HITS:
                story.correct(f"A hit! Aboard now: {crew_names(player.aboard)}.")
            case Event.WINS_ON_TIME:
                self._time_up(seat)
            case _ if event not in UNTOLD:
                fields = _Blanks(story, event, seat, amount, detail)
                usual = SENTENCES.get(event, OTHER_EVENT)
                clearer = self._clearer(event, seat, amount) or usual
                texts = clearer.format_map(fields), usual.format_map(fields)
                story.say(Sentence(texts[0], in_transcript=texts[1]))

    def _clearer(self, event: Event, seat: int, amount: int) -> str | None:
        """For where the usual sentence would puzzle somebody who sees the board."""
        if event != Event.TURNS_AT_SEA:
            return None if amount else NOTHING_TO_STEAL[event]
        player, board = self.table.players[seat], self.table.rules.board
        start = board.size // 2 - board.start_size // 2
        lands = [goal_name(at) for at in range(self.table.island_count) if not player.distances[at]]
        if all(0 <= line - start < board.start_size for line in (player.x, player.y)):
            lands = ["the start island"]
        return PASSING.replace("LAND", lands[0]) if lands else None

    def _launch(self, seat: int, tokens: int) -> None:
        story, player = self.story, self.table.players[seat]
        cells = cells_from_ship(self.table, player.x, player.y)
        aim = f", with {amount_of(player.aim, Thing.AIM)}" if player.aim else ""
        story.say(
            f"{story.does(seat, 'launch')} {crew_names(tokens)} from {counted(cells, 'cell')}"
            f"{aim}: {percent(hit_chance_of(self.table, player, cells))} chance."
        )
        story.say("A miss.")  # which has no event, so it stands until a hit replaces it

    def _time_up(self, seat: int) -> None:
        story, winner = self.story, self.table.players[seat]
        scores = [progress(self.table, each) for each in range(len(self.table.players))]
        level = [self.table.players[at] for at, score in enumerate(scores) if score == scores[seat]]
        reason = f"{story.does(seat, 'have')} the most progress."
        if len(level) > 1:
            by_age = sum(each.berrys == winner.berrys for each in level) > 1
            then = " and then Berrys" if by_age else ""
            reason = (
                f"Of those with the most progress{then}, {story.name(seat)} "
                f"{'are' if seat == story.you else 'is'} the {'youngest' if by_age else 'richest'}."
            )
        story.say(f"Time is up, after {counted(round_number(self.table), 'round')}. {reason}")


class _Blanks:
    """What stands for each name in braces. It is worked out only if a sentence asks for it."""

    def __init__(self, story: Story, event: Event, seat: int, amount: int, detail: int) -> None:
        table, player = story.table, story.table.players[seat]
        self._story, self._seat = story, seat
        self._words = {
            "Who": lambda: story.subject(seat),
            "who": lambda: story.name(seat),
            "other": lambda: story.name(detail),
            "taker": lambda: story.name(table.seat if table.rival == seat else table.rival),
            "detail": lambda: str(detail),
            "amount": lambda: str(amount),
            "berrys": lambda: amount_of(amount, Thing.BERRYS),
            "cards": lambda: amount_of(player.hand_size, Thing.CARDS),
            "token": lambda: token_name(detail),
            "crew": lambda: crew_names(detail),
            "goal": lambda: goal_name(detail),
            "here": lambda: cell_name(player.x, player.y),
            "event": lambda: event.key.replace("_", " "),
        }

    def __getitem__(self, blank: str) -> str:
        return self._words[blank]() if blank in self._words else self._story.verb(self._seat, blank)
