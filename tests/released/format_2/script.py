"""A program written against release 753c1d0, using each name that was new in it.

It must never need an edit. It notes no figure of a bot that may get better.
"""

import hashlib
import json

import vm_sim
from vm_sim import (
    NO_CARD,
    Bot,
    Thing,
    Verb,
    Who,
    all_cards,
    all_tokens,
    baseline_action,
    card_played_by,
    card_steps,
    find_card,
    holds,
    legal_choices,
)


class Thief(Bot):
    """Plays any card that steals Berrys, whatever the edition calls it."""

    def prepare(self, view):
        for choice in legal_choices(view):
            card = card_played_by(choice)
            if card != NO_CARD:
                for step in card_steps(view, card):
                    if step.verb == Verb.STEAL and step.thing == Thing.BERRYS:
                        return choice
        return baseline_action(view)


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def one_game():
    game = vm_sim.Game(seed=1, game=2, rules="tribute.toml", players=3, ages=[7, 9, 40])
    view = game.view
    tribute = find_card(view, "tribute")
    found = {
        "cards": [int(card) for card in all_cards(view)],
        "tokens": [int(token) for token in all_tokens(view)],
        "steps": [
            [int(step.who), int(step.verb), int(step.thing)] for step in card_steps(view, tribute)
        ],
    }
    decisions, copy = [], None
    while not game.over:
        choice = game.ask("baseline")
        decisions.append([game.seat, game.decision, [int(each) for each in game.choices]])
        if len(decisions) == 40:
            copy = game.copy()
            found["words"] = [game.describe(each) for each in game.choices]
            seen = game.view_of(1)
            found["held"] = [bool(holds(seen, 1, token)) for token in all_tokens(seen)]
        game.play(choice)
    return found | {
        "end": [game.winner, game.turns, game.seed, game.seat, len(copy.history)],
        "decisions": digest(decisions),
        "history": digest([int(choice) for choice in game.history]),
    }


def chances():
    found = vm_sim.Game(seed=1).win_chances()
    return [len(found), round(float(sum(found)), 3)]


def events():
    rows = vm_sim.events(games=12, bots=[Thief, "baseline"], rules="tribute.toml", seed=3)
    columns = ["game", "turn", "seat", "bot", "amount", "detail", "other_seat"]
    return {
        event: digest(each[columns].astype(object).fillna("").astype(str).values.tolist())
        for event, each in rows.groupby("event", observed=True)
    }


def environment():
    env = vm_sim.env(rules={"players": 3, "limits.rounds": 8})
    env.reset(seed=1)
    totals, steps = dict.fromkeys(env.feature_names, 0.0), []
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        for name, value in zip(env.feature_names, seen["observation"], strict=True):
            totals[name] += float(value)
        legal = seen["action_mask"].nonzero()[0].tolist()
        steps.append([agent, float(reward), bool(terminated), bool(truncated), legal])
        env.step(None if terminated or truncated else env.game.ask("baseline"))
    return {"features": totals, "steps": digest(steps)}


def each_command():
    few = {"games": 20, "seed": 2, "workers": 1, "charts": False}
    results = {
        "editions": vm_sim.editions(["short-voyage.toml"], lang="fr", bots="baseline", **few),
        "playtests": vm_sim.playtests("playtests.csv", bots="baseline", **few),
        "learn": vm_sim.learn_bot(effort=0.01, from_nothing=False, **few),
    }
    return {
        command: {name: list(table.columns) for name, table in result.tables.items()}
        for command, result in results.items()
    }


def main():
    """Reads the files of files/ from the current folder, and gives what it found."""
    return {
        "numbers": [int(NO_CARD), callable(vm_sim.play)],
        "enums": {k.__name__: {each.name: int(each) for each in k} for k in (Thing, Verb, Who)},
        "game": one_game(),
        "chances": chances(),
        "events": events(),
        "env": environment(),
        "columns": each_command(),
    }
