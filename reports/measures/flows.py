"""Where Berrys, meat and counters come from and go. Sources equal sinks plus what is left."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from reports.measures.totals import Samples, Values, ratio
from simulator.game.events import designed_flows, start_of
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect

Kind = Literal["source", "sink", "held", "transfer"]
KINDS: tuple[Kind, ...] = ("source", "sink", "held", "transfer")


class Flow(NamedTuple):
    resource: str
    name: str  # of its row in the economy table
    kind: Kind
    tally: str  # which counts the amount
    effect: Effect | None = None  # the edition's own card, face or house rule that moves it


class Purchase(NamedTuple):
    item: str
    bought: str  # the tally of how many
    paid: str  # and of the Berrys


FLOWS = (
    Flow("berrys", "at_start", "source", "events.berrys_at_start"),
    Flow("berrys", "from_fights", "source", "events.berrys_from_fights"),
    Flow("berrys", "from_islands", "source", "events.berrys_from_islands"),
    Flow("berrys", "from_vouchers", "source", "events.berrys_from_vouchers"),
    Flow("berrys", "from_wheel", "source", "events.berrys_from_wheel"),
    Flow("berrys", "on_cards", "sink", "events.berrys_on_cards"),
    Flow("berrys", "on_launchers", "sink", "events.berrys_on_launchers"),
    Flow("berrys", "on_meat", "sink", "events.berrys_on_meat"),
    Flow("berrys", "at_end", "held", "berrys_left"),
    Flow("berrys", "stolen", "transfer", "events.berrys_stolen"),
    Flow("meat", "at_start", "source", "events.meat_at_start"),
    Flow("meat", "bought", "source", "events.meat_bought"),
    Flow("meat", "from_islands", "source", "events.meat_from_islands"),
    Flow("meat", "on_launches", "sink", "events.meat_on_launches"),
    Flow("meat", "at_end", "held", "meat_left"),
    Flow("meat", "stolen", "transfer", "events.meat_stolen"),
)
PURCHASES = (
    Purchase("cards", "events.cards_bought", "events.berrys_on_cards"),
    Purchase("launchers", "events.launchers_bought", "events.berrys_on_launchers"),
    Purchase("meat", "events.meat_bought", "events.berrys_on_meat"),
)


def flows_of(played: Played) -> list[Flow]:
    """Those that the arm tallied, in the order of the economy table."""
    designed = (
        Flow(good.key, event.removeprefix(f"{good.key}_"), kind, f"events.{event}", effect)
        for event, effect, good, kind in designed_flows(played.arm.rules)
    )
    flows = [*FLOWS, *designed]
    for good in effects_of(played.arm.rules).counters:
        flows.append(Flow(good.key, "at_start", "source", f"events.{start_of(good)}"))
        flows.append(Flow(good.key, "at_end", "held", f"{good.key}_left"))
    tallied = (flow for flow in flows if flow.tally in played.tallies)
    return sorted(tallied, key=lambda flow: (flow.resource, KINDS.index(flow.kind), flow.name))


def resource_names(played: Played) -> dict[str, str]:
    counters = effects_of(played.arm.rules).counters
    return {"berrys": "Berrys", "meat": "meat"} | {good.key: good.many for good in counters}


def sinks_of(played: Played, resource: str) -> list[str]:
    if resource == "cards":
        return ["cards_played"]
    return [f.tally for f in flows_of(played) if (f.resource, f.kind) == (resource, "sink")]


def unspent_share(played: Played, resource: str = "berrys") -> Callable[[Samples], Values]:
    """The formula for the share of all that is gained that is never spent."""
    left, sinks = f"{resource}_left", sinks_of(played, resource)
    return lambda samples: ratio(samples[left], sum(samples[name] for name in (left, *sinks)))
