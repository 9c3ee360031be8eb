"""Scenes in which seat 0 holds a designed card."""

from tests.simulator.game.scene import arranged, play


def holding(do, rules=None, **fields):
    """Seat 0 holds the card `new`. A field that is a Python keyword takes an underscore."""
    table = {"do": do} | {name.rstrip("_"): value for name, value in fields.items()}
    scene = arranged({"start_berrys": 0, "cards": {"new": table}, **(rules or {})})
    return scene.give(0, cards=["new"])


def play_new(scene, target=None):
    return scene.start().choose(play(scene.card("new"), target))


def can_play_new(scene, target=None):
    return scene.view.active == 0 and play(scene.card("new"), target) in scene.actions
