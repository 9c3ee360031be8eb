"""`vm_sim.Game`, one game that anybody can step, copy and inspect; and `vm_sim.env`."""

import operator
from dataclasses import replace
from importlib.util import find_spec
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

import numpy as np

from simulator.basics.errors import InputError
from simulator.basics.values import as_int, one_of, shown
from simulator.engine.faults import watching
from simulator.engine.one_game import OneGame
from simulator.game.choices import Decision
from simulator.game.state import View
from simulator.narration.words import describe_choice
from simulator.records.arms import Entrant
from strategies.loading.binding import bind
from vm_sim.pipeline.experts import evaluator_for, ready_to_play, seated
from vm_sim.pipeline.lineup import GivenBot, load_bot
from vm_sim.pipeline.options import OF_ONE_GAME, SHARED, Given, Shared, parse_options
from vm_sim.pipeline.parsing import parse_game_number
from vm_sim.pipeline.request import described_arm

if TYPE_CHECKING:
    from vm_sim.interactive.environment import Environment


class Game:
    """One game, waiting for its next decision. Seats count from 0.

        game = vm_sim.Game(seed=1, game=0)  # the deal of that game of a run
        while not game.over:
            game.play(game.ask("baseline"))  # or any of game.choices
        game.winner, game.turns

    It takes rules, set, players and seed as `simulate` does. With bots (and fixed_seats) too,
    they sit as in that game of the run, and `ask()` asks the one whose seat must decide.
    """

    def __init__(self, *, game: int = 0, **options: Any) -> None:
        number, shared = parse_game_number(game), parse_one_game(options)
        self._limit, self._has_lineup = shared.decision_limit, shared.bots is not None
        arm, seed = described_arm(shared if self._has_lineup else replace(shared, bots="baseline"))
        self._game = OneGame.of_run(ready_to_play(arm), seed, number, bind).start()
        self._loaded: dict[object, Entrant] = {}
        self._asked: dict[int, tuple[Entrant | None, ...]] = {}  # by the choices made until then

    @property
    def seed(self) -> int:
        """The one given, or else the one drawn."""
        return self._game.origin.seed

    @property
    def over(self) -> bool:
        return self._game.over

    @property
    def winner(self) -> int | None:
        """A seat; None until the game is over, and if it ends unfinished."""
        return self._game.winner

    @property
    def turns(self) -> int:
        """The turns begun so far."""
        return self._game.state.table.turn

    @property
    def seat(self) -> int | None:
        """Who must decide; None once the game is over."""
        return None if self.over else self._game.state.table.seat

    @property
    def decision(self) -> str | None:
        """The name of the `Bot` method that answers it, such as "sail"; None once it is over."""
        return None if self.over else Decision(self._game.state.table.decision).key

    @property
    def choices(self) -> list[int]:
        """The legal choices. There are at least two, as a forced choice makes itself."""
        return self._game.choices

    @property
    def history(self) -> list[int]:
        """The choices made so far."""
        return list(self._game.history)

    @property
    def view(self) -> View:
        """What a bot in the deciding seat would see. It is read-only, and stays as it is now."""
        return self._game.view()

    def view_of(self, seat: int) -> View:
        """What any seat may know now. Its `choices` are empty unless that seat must decide."""
        number, players = as_int(seat, "seat"), self._game.rules.players
        if not 0 <= number < players:
            raise InputError(f"seat counts from 0, and goes up to {players - 1}, not {number}.")
        return self._game.view_of(number)

    def describe(self, choice: SupportsIndex) -> str:
        """A choice of the decision in hand, in the game's words."""
        self._game.refuse_if_over()
        return describe_choice(self._game.state.table, _whole(choice), self._game.rules)

    def play(self, choice: SupportsIndex) -> None:
        """Make one of `choices`, and run on to the next decision."""
        self._game.play(_whole(choice))

    def ask(self, bot: GivenBot | None = None) -> int:
        """What a bot would choose now. It keeps its memory and its luck from ask to ask."""
        if bot is None and not self._has_lineup:
            raise InputError('Name the bot to ask, as in ask("baseline"), or give Game its bots=.')
        entrant = None if bot is None else self._entrant(bot)
        with watching(limit=self._limit):
            choice, made = self._game.ask(entrant), len(self._game.history)
        self._asked[made] = (*self._asked.get(made, ()), entrant)
        return choice

    def win_chances(self) -> list[float]:
        """Each seat's, as `expert` judges from the open table: it sees no hand, and no spin.

        Under rules that it does not know, it first learns them. An unfinished game gives zeros.
        """
        if self.over:
            return [float(seat == self.winner) for seat in range(self._game.rules.players)]
        return evaluator_for(self._game.rules).win_chances(self._game.state.table)

    def copy(self) -> Self:
        """An independent game with the same past, and the same hidden cards and luck to come."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), _game=self._game.copy())
        other._loaded, other._asked = dict(self._loaded), dict(self._asked)
        return other

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """Bots hold addresses of this process, so a pickle holds the game's past, to play again."""
        origin = self._game.origin
        return vars(self) | {"_game": (origin.arm, origin.seed, origin.number, self.history)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        arm, seed, number, history = state["_game"]
        vars(self).update(state, _game=OneGame.of_run(arm, seed, number, bind).start())
        for made, choice in enumerate([*history, None]):
            for entrant in self._asked.get(made, ()):
                self._game.ask(entrant)
            if choice is not None:
                self._game.play(choice)

    def __repr__(self) -> str:
        waiting = "over" if self.over else f"{self.decision} for seat={self.seat}"
        number = self._game.origin.number
        return f"<Game seed={self.seed} game={number}: turn {self.turns}, {waiting}>"

    def _entrant(self, bot: GivenBot) -> Entrant:
        """A file is read once, so that a bot stays the same all game."""
        if not isinstance(bot, str | type | PathLike):
            return seated(load_bot(bot), self._game.rules)
        if bot not in self._loaded:
            self._loaded[bot] = seated(load_bot(bot), self._game.rules)
        return self._loaded[bot]


def env(*, render_mode: str | None = None, **options: Any) -> "Environment":
    """A PettingZoo environment with action masks, for training agents of your own.

    It takes rules, set, players, seed, ages and dexterity as `simulate` does. The agents are
    player_0, player_1 and so on, by seat. The winner's reward is 1, and every other reward is 0.
    """
    if find_spec("pettingzoo") is None:
        raise InputError("vm_sim.env needs PettingZoo. Install it: pip install pettingzoo")
    if options.get("bots") is not None:
        raise InputError("env takes no bots=. Leave it out.")
    # PettingZoo is an extra, so it is imported only now.
    from vm_sim.interactive.environment import Environment

    return Environment({"fixed_seats": True, **options}, render_mode)


def parse_one_game(options: Given) -> Shared:
    for name in options:
        if name in SHARED and name not in OF_ONE_GAME:
            raise InputError(f"{name}= is for a run of many games, and this is one. Leave it out.")
        one_of(name, OF_ONE_GAME, "option")
    return parse_options(Shared, options)


def _whole(choice: SupportsIndex) -> int:
    try:
        return int(choice) if isinstance(choice, np.bool_) else int(operator.index(choice))
    except TypeError:
        raise InputError(
            f"A choice is a whole number, not {shown(choice)}. Take one from `choices`."
        ) from None
