"""Tells one game in plain words, by listening to the engine as it plays the recorded choices."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from textwrap import wrap

from simulator.basics.errors import RunError
from simulator.basics.values import escaped
from simulator.game.announcing import listen
from simulator.game.choices import Decision, is_printed_attack
from simulator.game.events import Event, Fate
from simulator.game.launch import cells_from_ship, hit_chance_at
from simulator.game.legal import is_legal
from simulator.game.setup import set_up
from simulator.game.state import Game, Phase, View
from simulator.game.turn import NO_CHOICE, apply
from simulator.narration.choice_words import describe_choices, goal_name, seat_name, token_name
from simulator.native.bits import has, members
from simulator.rules.model import EarthquakeReading
from simulator.rules.pieces import NOBODY, Card

COLUMNS = 80
ROUNDS_BETWEEN_HOLDINGS = 5
MAP_CELL_COLUMNS = 3

# Counted for the reports, but nothing that a player would see happen.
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
}

SENTENCES = {
    Event.STORMED_TURNS: "The Storm keeps {who} from sailing.",
    Event.ACTION_LIMITS_REACHED: "{who} has reached the limit of actions in a turn.",
    Event.WHEEL_BERRYS: "The wheel shows Berrys.",
    Event.WHEEL_BONES: "The wheel shows bones: nothing.",
    Event.WHEEL_CARDS: "The wheel shows cards.",
    Event.WHEEL_FLAG: "The wheel shows the flag.",
    Event.WHEEL_FRUIT: "The wheel shows the fruit.",
    Event.WHEEL_SHIP: "The wheel shows the ship.",
    Event.WHEEL_KURO: "The wheel shows Kuro.",
    Event.ISLAND_BERRYS: "The island is turned over: Berrys.",
    Event.ISLAND_CARDS: "The island is turned over: cards.",
    Event.ISLAND_KURO: "The island is turned over: Kuro.",
    Event.ISLAND_MEAT: "The island is turned over: meat.",
    Event.EMPTY_BAG: "The bag is empty, so nothing happens.",
    Event.EMPTY_DECK: "The deck is empty.",
    Event.STORMS_RAISED: "A Storm now waits for {who}.",
    Event.CURRENTS_RAISED: "{who} can no longer move diagonally.",
    Event.CURRENTS_LIFTED: "{who} can move diagonally again.",
    Event.BERRYS_FROM_WHEEL: "{who} gains {berrys}.",
    Event.BERRYS_FROM_ISLANDS: "{who} gains {berrys}.",
    Event.BERRYS_FROM_FIGHTS: "{who} wins {berrys}.",
    Event.BERRYS_FROM_VOUCHERS: "{who} takes {berrys} from the bank.",
    Event.BERRYS_ON_CARDS: "{who} buys a card for {berrys}.",
    Event.BERRYS_ON_MEAT: "{who} buys meat for {berrys}.",
    Event.BERRYS_ON_LAUNCHERS: "{who} buys a launcher for {berrys}.",
    Event.MEAT_FROM_ISLANDS: "{who} gains {amount} meat.",
}
OTHER_EVENT = "{who}: {event} ({amount})."


def transcribe(
    game: Game, deal_key: int, names: Sequence[str], choices: Iterable[int]
) -> Iterator[str]:
    """The lines that tell a game whose box is open, given one choice for each real decision.

    Every line is yielded before the next choice is asked for. If the choices run out, so do the
    lines.
    """
    narrator = _Narrator(game)
    listen(game, narrator)
    set_up(game, deal_key)
    narrator.open(names)
    apply(game, NO_CHOICE)
    remaining = iter(choices)
    while game.table.phase != Phase.OVER:
        yield from narrator.take_lines()
        choice = next(remaining, None)
        if choice is None:
            return
        if not is_legal(game.table, choice):
            raise RunError(
                f"The record does not fit this game: in turn {game.table.turn} it has choice "
                f"{choice}, but the legal choices are {describe_choices(game.table)}."
            )
        narrator.choice(choice)
        apply(game, int(choice))
    narrator.close(names)
    yield from narrator.take_lines()


class _Narrator:
    def __init__(self, game: Game) -> None:
        self.game, self.table = game, game.table
        self.lines: list[str] = []
        self.berth = 0
        self.last_played = ""

    def take_lines(self) -> list[str]:
        lines, self.lines = self.lines, []
        return [part for line in lines for part in _fit(line)]

    def say(self, sentence: str) -> None:
        self.lines.append(f"  {sentence[0].upper()}{sentence[1:]}")

    def open(self, names: Sequence[str]) -> None:
        table = self.table
        self.berth = table.berth
        self.lines = ["Set-up"]
        ages = {1: " (the youngest)", len(table.players): " (the oldest)"}
        for seat, player in enumerate(table.players):
            age = f"age rank {player.age_rank}{ages.get(player.age_rank, '')}"
            self.say(f"{seat_name(seat)}: {escaped(names[seat])}, {age}")
        player = table.players[0]
        self.say(f"The pawns start at {_cell(player.x, player.y)}, each with {self.goods(0)}.")
        self.say(f"The ship lies at {_cell(table.ship_x, table.ship_y)}.")
        self.lines += _draw_map(table)

    def close(self, names: Sequence[str]) -> None:
        self.follow_ship()
        self.list_holdings("Holdings at the end")
        winner, turns = self.game.winner, _counted(self.table.turn, "turn")
        if winner == NOBODY:
            self.lines += ["", f"Unfinished: nobody has won after {turns}."]
        else:
            self.lines += ["", f"Seat {winner + 1} ({escaped(names[winner])}) wins in {turns}."]

    def choice(self, choice: int) -> None:
        """Tell the choices that leave no event behind."""
        who = seat_name(self.table.seat)
        if self.table.decision == Decision.GUESS:
            self.say(f"{who} guesses {token_name(choice)}.")
        elif self.table.decision == Decision.MIRROR and not choice:
            self.say(f"{who} holds a Mirror, but keeps it.")

    def card(self, fate: int, seat: int, card: int) -> None:
        who, label = seat_name(seat), Card(card).label
        if fate == Fate.DRAWN and has(self.game.sitters[seat].blank_cards, card):
            self.say(f"{who} draws {label}, which is blank for this seat and goes under the deck.")
        elif fate == Fate.DRAWN:
            self.say(f"{who} draws {label}.")
        elif fate == Fate.MIRRORED:
            self.say(f"{label} is turned on {who}.")
        elif is_printed_attack(card):
            self.last_played = label  # told with its target, which comes next
        else:
            self.say(f"{who} plays {label}.")

    def passed_card(self, card: int, giver: int, receiver: int) -> None:
        pass

    def effect(self, effect: int, you: int, targets: int) -> None:
        pass

    def step(self, effect: int, step: int, who: int, target: int) -> None:
        pass

    def event(self, event: int, seat: int, amount: int, detail: int) -> None:
        if event == Event.TURNS:
            self.begin_turn(seat)
        elif event == Event.BERRYS_STOLEN:
            self.say(f"{seat_name(seat)} takes {_berrys(amount)} from {seat_name(detail)}.")
        elif event == Event.MEAT_STOLEN:
            self.say(f"{seat_name(seat)} takes {amount} meat from {seat_name(detail)}.")
        elif amount != 0 and event not in UNTOLD:
            self.tell(Event(event), seat, amount, detail)

    def tell(self, event: Event, seat: int, amount: int, detail: int) -> None:
        table, who = self.table, seat_name(seat)
        here = _cell(table.players[seat].x, table.players[seat].y)
        match event:
            case Event.SPINS:
                self.say(f"{who} spins {detail}.")
            case Event.EXPLORATIONS:
                self.say(f"{who} lands on {goal_name(detail)}, at {here}.")
            case Event.TURNS_AT_SEA:
                self.say(f"{who} heads for {goal_name(detail)}, and waits at sea at {here}.")
            case Event.FIGHTS:
                self.say(f"{who} fights Kuro, played by {seat_name(detail)}.")
            case Event.FIGHTS_WON:
                self.say(f"Kuro holds {token_name(detail)}: the fight is won.")
            case Event.FIGHTS_LOST:
                spared = "" if table.players[seat].in_hand else ", with no token to give"
                self.say(f"Kuro holds {token_name(detail)}: the fight is lost{spared}.")
            case Event.TOKENS_DRAWN:
                self.say(f"{who} draws {token_name(detail)} from the bag.")
            case Event.TOKENS_FORFEITED | Event.TOKENS_STOLEN:
                taker = table.seat if table.rival == seat else table.rival
                self.say(f"{who} loses {token_name(detail)} to {seat_name(taker)}.")
            case Event.TOKENS_RETURNED:
                self.say(f"{who} already has {token_name(detail)}, so this one goes to the bag.")
            case Event.TOKENS_SUNK:
                self.say(f"The miss sends {_crew(detail)} to the bag.")
            case Event.ATTACKS:
                self.say(f"{who} plays {self.last_played} on {seat_name(detail)}.")
            case Event.EARTHQUAKES:
                self.say("What the islands hide is shuffled and forgotten.")
                if table.rules.readings.earthquake == EarthquakeReading.PLACES:
                    self.say("The islands are laid afresh.")
                    self.lines += _draw_map(table)
            case Event.LAUNCHES:
                cells = cells_from_ship(table, table.mover.x, table.mover.y)
                chance = f"{hit_chance_at(table, cells) * 100:.4g}% chance"
                self.say(
                    f"{who} launches {_crew(detail)} from {_counted(cells, 'cell')}: {chance}."
                )
                self.say("A miss.")  # which has no event, so it stands until a hit replaces it
            case Event.HITS:
                self.lines.pop()
                self.say(f"A hit! Aboard now: {_crew(table.players[seat].aboard)}.")
            case _:
                sentence, words = SENTENCES.get(event, OTHER_EVENT), event.key.replace("_", " ")
                self.say(
                    sentence.format(who=who, amount=amount, berrys=_berrys(amount), event=words)
                )

    def follow_ship(self) -> None:
        if self.table.berth != self.berth:
            self.berth = self.table.berth
            self.say(f"The ship moves to {_cell(self.table.ship_x, self.table.ship_y)}.")

    def begin_turn(self, seat: int) -> None:
        self.follow_ship()
        turn = self.table.turn
        rounds = (turn - 1) // len(self.table.players)
        if seat == 0 and rounds > 0 and rounds % ROUNDS_BETWEEN_HOLDINGS == 0:
            self.list_holdings(f"Holdings after round {rounds}")
        self.lines += ["", f"Turn {turn} (round {rounds + 1}): {seat_name(seat)}"]

    def list_holdings(self, title: str) -> None:
        self.lines += ["", title]
        for seat, player in enumerate(self.table.players):
            hand = self.game.seats[seat].hand
            cards = [
                card.label + f" x{hand[card]}" * (hand[card] > 1) for card in Card if hand[card]
            ]
            parts = {
                self.goods(seat): True,
                f"{_crew(player.in_hand)} in hand": player.in_hand,
                f"{_crew(player.aboard)} aboard": player.aboard,
                "a Storm waiting": player.storm,
                "under a Current": player.current,
                f"cards: {', '.join(cards)}": cards,
            }
            self.say(f"{seat_name(seat)}: {'; '.join(part for part in parts if parts[part])}.")

    def goods(self, seat: int) -> str:
        player = self.table.players[seat]
        return f"{_berrys(player.berrys)}, {player.meat} meat" + ", a launcher" * player.launcher


def _draw_map(table: View) -> list[str]:
    """The board as a grid, or as a list of islands where a grid would be too wide."""
    board = table.rules.board
    corners = [(table.island_x[at], table.island_y[at]) for at in range(table.island_count)]
    lines = range(-1, board.size + 1)
    if (len(lines) + 2) * MAP_CELL_COLUMNS > COLUMNS:
        places = ", ".join(f"{at + 1} at {_cell(*corner)}" for at, corner in enumerate(corners))
        return [f"  The islands' top-left cells (x,y): {places}."]
    start = board.size // 2 - board.start_size // 2
    squares = [("S", (start, start), board.start_size), ("V", (table.ship_x, table.ship_y), 1)]
    squares += [(str(at + 1), corner, board.island_size) for at, corner in enumerate(corners)]
    marks = dict.fromkeys(product(range(board.size), repeat=2), ".")
    for mark, (left, top), size in squares:
        marks |= dict.fromkeys(product(range(left, left + size), range(top, top + size)), mark)
    rows = [["", *map(str, lines)]]
    rows += [[str(y), *(marks.get((x, y), "") for x in lines)] for y in lines]
    grid = ["  " + "".join(cell.rjust(MAP_CELL_COLUMNS) for cell in row).rstrip() for row in rows]
    return ["", *grid, "  S is the start island, V the ship. A cell is (x,y): x across, y down."]


def _fit(line: str) -> list[str]:
    # A character outside ASCII, in a bot's name, may be two columns wide.
    width = max(COLUMNS - sum(not letter.isascii() for letter in line), COLUMNS // 2)
    return [line] if len(line) <= width else wrap(line, width, subsequent_indent="    ")


def _cell(x: int, y: int) -> str:
    return f"({x},{y})"


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _berrys(number: int) -> str:
    return _counted(number, "Berry")


def _crew(tokens: int) -> str:
    names = [token_name(token) for token in members(tokens, 0)]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
