"""A Hypothesis strategy for legal editions: any steps, targets and conditions, in any place."""

from hypothesis import strategies as st

from simulator.rules.building import change_rules
from simulator.rules.model import Rules

GOODS = ["berrys", "meat", "cards", "crew"]
MARKERS = ["launcher", "storm", "current"]
QUANTITIES = [*GOODS, *MARKERS, "aim", "wind", "aboard", "obtained", "behind", "seat", "age_rank"]
QUANTITIES += ["round", "players"]
TARGETS = ["others", "next", "leader", "last", "richest", "poorest"]
WHENS = ["game start", "turn start", "hit", "miss", "fight won", "fight lost", "at sea", "turn end"]


def one_step(dice, has_target, is_face):
    who, number = dice.choice(["you", "target"][: 1 + has_target]), dice.choice([0, 1, 1, 2, 3, 9])
    steps = [
        *[f"{who} gain {number} {dice.choice([*GOODS, 'aim', 'wind'])}"] * 3,
        f"{who} lose {number} {dice.choice(GOODS)}",
        f"{who} {dice.choice(['gain', 'lose'])} {dice.choice(MARKERS)}",
        dice.choice([f"ship moves {number}", "earthquake", "you fight"]),
        *[f"you {dice.choice(['steal', 'give'])} {number} {dice.choice(GOODS)}"] * 3 * has_target,
        *["you turn the island", "you spin again"] * is_face,
    ]
    return dice.choice(steps)


def condition(dice):
    signs = ["<", "<=", "==", "!=", ">=", ">"]
    return " and ".join(
        f"{dice.choice(QUANTITIES)} {dice.choice(signs)} {dice.randrange(3)}"
        for _ in range(dice.choice([1, 1, 2]))
    )


def effect(dice, when):
    """`when` is None for a face."""
    table = {"when": when} if when else {}
    if has_target := dice.random() < 0.6:
        table["target"] = dice.choice(TARGETS + ["chosen"] * 4 * (when == "played"))
        table |= {"target_if": condition(dice)} if dice.random() < 0.3 else {}
        table |= {"mirror": False} if when == "played" and dice.random() < 0.2 else {}
    table |= {"if": condition(dice)} if dice.random() < 0.3 else {}
    table["do"] = [one_step(dice, has_target, not when) for _ in range(dice.randint(1, 4))]
    return table | {"do": [*table["do"], *["target gains 1 berry"] * has_target]}


def random_edition(dice, rounds):
    cards = dice.sample(["storm", "recruit", "steal_crew", "earthquake", *"abcdefgh"], 5)
    faces = dice.sample(["bones", "kuro", "fruit", "x", "y"], 2)
    kinds = dice.randint(2, 6)
    keys = {
        "cards": {id: effect(dice, dice.choice(["played"] * 3 + ["drawn"])) for id in cards},
        "faces": {id: effect(dice, None) for id in faces},
        "house": {id: effect(dice, dice.choice(WHENS)) for id in "pqr"[: dice.randint(0, 3)]},
        "players": dice.randint(2, 6),
        "crew.kinds": kinds,
        "crew.to_win": dice.randint(1, kinds),
        "hand_limit": dice.choice([1, 3, 250]),
        "time_up": dice.choice(["unfinished", "leader"]),
        "ending": dice.choice(["launch", "launch-together", "collect"]),
        "readings.mirror_chain": dice.random() < 0.5,
        "readings.storm": dice.choice(["sailing", "turn"]),
        "deck.mirror": dice.choice([4, 20]),
        "start_berrys": 12,
        "limits.rounds": rounds,
        "limits.actions": 8,
    }
    return change_rules(Rules(), keys)


def legal_editions(rounds: int = 8) -> st.SearchStrategy:
    dice = st.randoms(use_true_random=True)
    return dice.map(lambda each: random_edition(each, rounds))
