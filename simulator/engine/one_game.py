"""One game that is stepped, copied and inspected from Python. Its rules run uncompiled."""

import copy
import ctypes
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Self

from simulator.basics.errors import InputError
from simulator.basics.structs import allocate, clear, copy_into
from simulator.basics.values import escaped
from simulator.engine.bot_interface import Binder, Binding, Decider, show_worths
from simulator.engine.faults import Question, Watched
from simulator.engine.workspace import set_handicap, set_person
from simulator.game.choices import Decision
from simulator.game.legal import any_choice, each_choice, is_legal
from simulator.game.setup import install_rules, set_up
from simulator.game.state import Game, Phase, View
from simulator.game.turn import NO_CHOICE, apply
from simulator.narration.narrator import Narrator
from simulator.narration.story import Step
from simulator.narration.transcript import transcribe
from simulator.narration.words import describe_choice, describe_choices
from simulator.native.calling import call_compiled
from simulator.records.arms import Arm, Entrant
from simulator.rules.luck import Purpose, Stream, derive, start_stream
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_PLAYERS, NOBODY


@dataclass(frozen=True)
class Origin:
    """The run that a game is from."""

    arm: Arm
    seed: int
    number: int
    bind: Binder

    @property
    def seated(self) -> list[Entrant]:
        return [self.arm.entrants[entrant] for entrant in self.arm.seating_of(self.number)]


class OneGame:
    """It is made set up but not started, so that a listener or a test can get at it first."""

    origin: Origin  # only a game from `of_run` has one, and only such a game can `ask`

    def __init__(self, rules: Rules, deal_key: int = 0) -> None:
        self.rules = rules
        self.state = allocate(Game)
        install_rules(self.state, rules)
        self.deal(deal_key)

    @classmethod
    def of_run(cls, arm: Arm, seed: int, number: int, bind: Binder) -> Self:
        """Game `number` of a run, with its players seated as `driver.start_game` seats them."""
        game = cls(arm.rules)
        game.origin = Origin(arm, seed, number, bind)
        for profile, entrant in zip(game.state.profiles, game.origin.seated, strict=False):
            set_handicap(profile, entrant, arm.rules)
        persons = arm.people.seated(number) if arm.people else ()
        for profile, person in zip(game.state.profiles, persons, strict=False):
            set_person(profile, person)
        return game.deal(derive(seed, number // arm.games_per_deal))

    def deal(self, deal_key: int) -> Self:
        """Set up afresh."""
        self.deal_key = deal_key
        self.history: list[int] = []  # the choices made
        self._bots: dict[tuple[int, str], _SeatedBot] = {}
        set_up(self.state, deal_key)
        return self

    def start(self) -> Self:
        """Run on to the first decision."""
        apply(self.state, NO_CHOICE)
        return self

    @property
    def over(self) -> bool:
        return self.state.table.phase == Phase.OVER

    @property
    def winner(self) -> int | None:
        return None if self.state.winner == NOBODY else self.state.winner

    @property
    def choices(self) -> list[int]:
        return [] if self.over else list(each_choice(self.state.table))

    def view(self) -> View:
        """A read-only copy of what the deciding seat may know."""
        view = allocate(View, writable=False)
        copy_into(view, self.state.table)
        return view

    def view_of(self, seat: int) -> View:
        """As `view`, for any seat. One that has nothing to decide is shown no decision."""
        if seat == self.state.table.seat and not self.over:
            return self.view()
        table, view = allocate(View), allocate(View, writable=False)
        copy_into(table, self.state.table)
        copy_into(table.hand, self.state.seats[seat].hand)
        clear(table.new_plays)
        table.seat, table.decision, table.choices = seat, Decision.PREPARE, 0
        copy_into(view, table)
        return view

    def play(self, choice: int) -> None:
        """Make a choice, and run on to the next decision."""
        table = self.state.table
        self.refuse_if_over()
        if not is_legal(table, choice):
            raise InputError(
                f"{choice} ({escaped(describe_choice(table, choice, self.rules))}) is not legal "
                f"now. Choose one of: {describe_choices(table, self.rules)}."
            )
        self.history.append(choice)
        apply(self.state, choice)

    def refuse_if_over(self) -> None:
        if self.over:
            raise InputError("The game is over, so there is nothing to decide. Test `over` first.")

    def ask(self, entrant: Entrant | None = None) -> int:
        """What a bot would choose now; by default, the one that the run has in the deciding seat.

        A bot keeps its memory and its luck, in each seat, from one decision to the next. Asked
        the same decision twice, it does not think again.
        """
        self.refuse_if_over()
        seat = self.state.table.seat
        entrant = entrant or self.origin.seated[seat]
        key = seat, repr([entrant.name, entrant.identity()])
        if key not in self._bots:
            self._bots[key] = self._new_bot(entrant, seat)
        bot = self._bots[key]
        if bot.asked_at != len(self.history):
            bot.answer, bot.asked_at = self._think(entrant, bot), len(self.history)
        return bot.answer

    def play_out(self) -> Iterator[int]:
        """Let the run's bots finish the game. Gives each choice once it is played."""
        while not self.over:
            self.play(self.ask())
            yield self.history[-1]

    def copy(self) -> Self:
        """The same game, its luck and its bots' memories included, and with nobody listening."""
        clone = copy.copy(self)
        clone.state, clone.history = allocate(Game), list(self.history)
        copy_into(clone.state, self.state)
        clone._bots = {key: bot.copy() for key, bot in self._bots.items()}
        return clone

    def _new_bot(self, entrant: Entrant, seat: int) -> "_SeatedBot":
        """A bot from outside the run's line-up gets the luck of one that fills the table."""
        entrants, binding = self.origin.arm.entrants, self.origin.bind(entrant)
        show_worths(binding, self.state.table, self.rules)
        place = entrants.index(entrant) if entrant in entrants else 0
        luck = allocate(Stream)
        start_stream(luck, self.deal_key, Purpose.BOT, place * MAX_PLAYERS + seat)
        stream = bytes(luck)  # type: ignore[call-overload]
        return _SeatedBot(binding, stream + binding.memory[len(stream) :])

    def _think(self, entrant: Entrant, bot: "_SeatedBot") -> int:
        table = self.state.table
        if Decision(table.decision).key in entrant.handicap.at_random:
            return any_choice(self.state.seats[table.seat].picks, table)
        origin = self.origin
        question = Question(self.view(), entrant.name, bot.binding, origin.arm, origin.number)
        with nullcontext() if entrant.origin == "builtin" else Watched(int, lambda: question):
            return bot.decide(question)


@dataclass
class _SeatedBot:
    """One bot in one seat. A compiled bot lives in `memory`, and any other in `deciders`."""

    binding: Binding
    memory: bytes
    deciders: Sequence[Decider] = ()
    asked_at: int = -1  # the length of the game's history when it gave `answer`
    answer: int = NO_CHOICE

    def decide(self, question: Question) -> int:
        if not self.binding.functions:
            return question.put_to(self._kept_deciders)
        view, memory = question.view, ctypes.create_string_buffer(self.memory, len(self.memory))
        choice = call_compiled(self.binding.functions[view.decision], memory, view)
        if not is_legal(view, choice):
            # A compiled exception has no line, so decide again uncompiled.
            answer = question.put_to(self._kept_deciders)
            self.binding = question.plain_binding(choice)
            return answer
        self.memory = memory.raw
        return choice

    def _kept_deciders(self) -> Sequence[Decider]:
        self.deciders = self.deciders or self.binding.deciders(self.memory)
        return self.deciders

    def copy(self) -> Self:
        clone = copy.copy(self)
        clone.deciders = copy.deepcopy(self.deciders)
        return clone


def steps_of(
    game: OneGame, choices: Iterable[int] | None = None, you: int | None = None
) -> Iterator[Step]:
    """Start a game that is set up, and play it with these choices, or else with its run's bots.

    Each step is given before the next choice is asked for. If the choices run out, so do the steps.
    The sentences call the seat `you` "you".
    """
    narrator = Narrator(game.state, game.rules, you)
    game.start()
    yield from narrator.take_steps()
    remaining = iter(game.ask, None) if choices is None else iter(choices)
    while not game.over and (choice := next(remaining, None)) is not None:
        narrator.choice(choice)
        game.play(choice)
        yield from narrator.take_steps()


def transcript_of(game: OneGame) -> Iterator[str]:
    """Play a run's game that is set up. Its rules run uncompiled, so that runs pay nothing."""
    names = [entrant.name for entrant in game.origin.seated]
    return transcribe(game.state, game.rules, names, steps_of(game))
