"""`Game` as a PettingZoo environment: turn by turn, with action masks."""

from collections.abc import Iterator
from itertools import product
from typing import Any, ClassVar, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from simulator.basics.errors import InputError
from simulator.basics.values import shown
from simulator.game.board import cells_from_ship
from simulator.game.choices import CHOICE_LIMIT, FIRST_ACTION, FIRST_USE, Decision
from simulator.game.packed import FIRST_OPTION, NO_EFFECT
from simulator.game.prepare import spendable
from simulator.game.state import View
from simulator.narration.board_map import draw_map
from simulator.narration.words import cell_name, holdings_of, seat_name
from simulator.native.bits import has
from simulator.rules.edition import effects_of
from simulator.rules.effects import NOTHING, Effects, Verb
from simulator.rules.pieces import MAX_OFFERED, Secret
from vm_sim.interactive.game import Game, parse_one_game
from vm_sim.pipeline.options import Given
from vm_sim.pipeline.request import described_arm

Observation = dict[str, NDArray[Any]]
Features = Iterator[tuple[str, float]]

OF_A_PLAYER = (
    *("x", "y", "berrys", "meat", "hand_size", "launcher", "storm", "current"),
    *("aim", "wind", "dexterity", "age_rank"),
)
OF_THE_TABLE = ("turn", "ship_x", "ship_y", "deck_size", "spin", "actions_taken", "launches_made")
WITH_A_RIVAL = (Decision.GUESS, Decision.GIVE_UP, Decision.TAKE, Decision.MIRROR, Decision.CHOOSE)


class Environment(AECEnv):  # type: ignore[misc]
    """`game` is the `vm_sim.Game` in play. `feature_names` names each number observed."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "vm_sim_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, options: Given, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f'render_mode is "ansi", "human" or None, not {shown(render_mode)}.')
        arm, seed = described_arm(parse_one_game({**options, "bots": "baseline"}))
        # Rules are read once, so that editing their file does not disturb a long training.
        self._shared = {**options, "rules": arm.rules, "set": None, "seed": seed}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(arm.rules.players)]
        self.reset(seed)
        self._next_game = 0  # The user's own first reset deals game 0 too.
        self._rules = arm.rules
        self.feature_names = [name for name, _ in features(self.game.view, effects_of(arm.rules))]
        self._choices = CHOICE_LIMIT if effects_of(arm.rules).actions else FIRST_USE
        self.action_spaces = {each: spaces.Discrete(self._choices) for each in self.possible_agents}
        self.observation_spaces = {agent: self._new_space() for agent in self.possible_agents}

    def _new_space(self) -> spaces.Dict:
        numbers = spaces.Box(-1, np.finfo(np.float32).max, (len(self.feature_names),), np.float32)
        mask = spaces.Box(0, 1, (self._choices,), np.int8)
        return spaces.Dict({"observation": numbers, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """With a seed, the deal of game 0 of that seed's run. Without one, the next game's."""
        shared = self._shared if seed is None else self._shared | {"seed": seed}
        number = self._next_game if seed is None else 0
        self.game = Game(game=number, **shared)
        self._shared, self._next_game = shared, number + 1
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow_game()

    def step(self, action: SupportsIndex | None) -> None:
        self._refuse_if_all_done()
        if self.game.over:
            self._was_dead_step(action)
            return
        self.game.play(action)  # type: ignore[arg-type]
        self._follow_game()
        if self.render_mode == "human":
            self.render()

    def last(self, observe: bool = True) -> Any:
        self._refuse_if_all_done()
        return super().last(observe)

    def _refuse_if_all_done(self) -> None:
        if not self.agents:
            raise InputError("The game is over, and every agent is done. Call reset() for another.")

    def _follow_game(self) -> None:
        game = self.game
        self.agent_selection = self.agents[game.seat or 0]
        self.terminations = dict.fromkeys(self.agents, game.winner is not None)
        self.truncations = dict.fromkeys(self.agents, game.over and game.winner is None)
        if game.winner is not None:
            self.rewards[self.agents[game.winner]] = 1.0
            self._accumulate_rewards()

    def observe(self, agent: str) -> Observation:
        if agent not in self.possible_agents:
            raise InputError(f"There is no agent {shown(agent)}. Take one from `possible_agents`.")
        seat, mask = self.possible_agents.index(agent), np.zeros(self._choices, np.int8)
        if seat == self.game.seat:
            mask[self.game.choices] = 1
        numbers = [value for _, value in features(self.game.view_of(seat), effects_of(self._rules))]
        return {"observation": np.array(numbers, np.float32), "action_mask": mask}

    def render(self) -> str | None:
        """The open table."""
        view = self.game.view
        lines = [f"Turn {view.turn}", *draw_map(view)]
        for seat, player in enumerate(view.players):
            holdings = "; ".join(holdings_of(player, self._rules))
            lines.append(f"  {seat_name(seat)}, at {cell_name(player.x, player.y)}: {holdings}")
        if self.render_mode == "human":
            print("\n".join(lines))
        return "\n".join(lines) if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass


def features(view: View, effects: Effects) -> Features:
    """Each number with its name. Their order depends on the rules alone."""
    seat, decision = view.seat, view.decision if view.choices else None
    decisions = [each for each in Decision if effects.options or each != Decision.CHOOSE]
    yield from ((f"decision.{each.key}", each == decision) for each in decisions)
    yield from ((name, getattr(view, name)) for name in OF_THE_TABLE)
    yield "spendable", spendable(view)
    yield from ((f"bag.{token}", copies) for token, copies in enumerate(view.bag))
    for card, copies in enumerate(view.hand):
        yield f"hand.{card}", copies
        yield f"attacked_by.{card}", decision == Decision.MIRROR and card == view.card
    for other in range(len(view.players)):
        yield f"players.{other}.is_me", other == seat
        yield f"players.{other}.is_active", other == view.active
        yield f"players.{other}.is_rival", decision in WITH_A_RIVAL and other == view.rival
        yield from ((f"players.{other}.{name}", value) for name, value in _player(view, other))
    for island in range(view.island_count):
        yield from ((f"islands.{island}.{name}", n) for name, n in _island(view, island, seat))
    yield from _mechanisms(view, effects, decision)


def _mechanisms(view: View, effects: Effects, decision: int | None) -> Features:
    """Only what the edition has, so that other rules keep their observations."""
    if effects.uses(Verb.ROLL):
        yield "roll", view.roll
    for at, action in enumerate(effects.actions):
        is_attack = decision == Decision.MIRROR and view.card == FIRST_ACTION + at
        yield f"actions.{action.id}.uses", view.action_uses[at]
        yield f"actions.{action.id}.attacks_me", is_attack
    if effects.uses(Verb.CHOOSE):
        on_offer = view.choices if decision == Decision.CHOOSE else 0
        yield "offer.i_am_target", on_offer != 0 and view.offer.you != view.seat
        ids = {at: option.id for at, option in enumerate(effects.options, FIRST_OPTION)}
        for place, (at, id) in product(range(MAX_OFFERED), (ids | {NO_EFFECT: NOTHING}).items()):
            yield f"offer.{place}.{id}", has(on_offer, place) and view.offer.options[place] == at
    for seat, player in enumerate(view.players):
        for counter in effects.counters:
            yield f"players.{seat}.counters.{counter.id}", player.goods[counter.thing]
        for at, role in enumerate(effects.roles):
            yield f"players.{seat}.roles.{role.id}", player.role == at
    for island, (at, secret) in product(range(view.island_count), effects.numbered_secrets.items()):
        if at > Secret.UNKNOWN:
            yield f"islands.{island}.secrets.{secret.id}", view.known[island] == at


def _player(view: View, seat: int) -> Features:
    player = view.players[seat]
    yield from ((name, getattr(player, name)) for name in OF_A_PLAYER)
    yield "ship_distance", cells_from_ship(view, player.x, player.y)
    for token in range(len(view.bag)):
        yield f"in_hand.{token}", has(player.in_hand, token)
        yield f"aboard.{token}", has(player.aboard, token)


def _island(view: View, island: int, seat: int) -> Features:
    me = view.players[seat]
    yield "x", view.island_x[island]
    yield "y", view.island_y[island]
    yield "distance", me.distances[island]
    yield "occupied", has(view.occupied, island)
    yield "my_last", me.last_island == island
    yield from ((secret.key, view.known[island] == secret) for secret in Secret)
