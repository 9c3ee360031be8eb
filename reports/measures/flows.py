"""Where Berrys, meat and counters come from and go. Sources equal sinks plus what is left."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from reports.measures.totals import Samples, Values, ratio
from simulator.game.events import designed_flows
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


PRINTED: dict[tuple[str, Kind], tuple[str, ...]] = {
    ("berrys", "source"): ("from_fights", "from_islands", "from_vouchers", "from_wheel"),
    ("berrys", "sink"): ("on_cards", "on_launchers", "on_meat"),
    ("berrys", "transfer"): ("stolen",),
    ("meat", "source"): ("bought", "from_islands"),
    ("meat", "sink"): ("on_launches",),
    ("meat", "transfer"): ("stolen",),
}
ITEMS = ("cards", "launchers", "meat")  # in the shop


def flows_of(played: Played) -> list[Flow]:
    """Those that the arm tallied, in the order of the economy table."""
    flows = [
        Flow(good.key, event.removeprefix(f"{good.key}_"), kind, f"events.{event}", effect)
        for event, effect, good, kind in designed_flows(played.arm.rules)
    ]
    for (resource, kind), names in PRINTED.items():
        flows += [Flow(resource, name, kind, f"events.{resource}_{name}") for name in names]
    for resource in resource_names(played):
        flows.append(Flow(resource, "at_start", "source", f"events.{resource}_at_start"))
        flows.append(Flow(resource, "at_end", "held", f"{resource}_left"))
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
