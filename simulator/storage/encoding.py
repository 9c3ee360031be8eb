"""Settings, arms and tallies as plain data. Reading them back runs no code."""

import hashlib
import json
import math
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from simulator.records.arms import Arm, Entrant, Handicap, People
from simulator.records.nets import net_from_text, net_to_text
from simulator.records.record import Settings
from simulator.records.tallies import Tallies
from simulator.rules.building import rules_from_json, rules_to_json
from simulator.rules.keys import identity
from simulator.storage.migrations import Migration

Json = dict[str, Any]
# Bots' Python files and experts' nets, as text, by its SHA-256, so that each is stored once.
Sources = dict[str, str]

# What reading damaged data can raise.
DAMAGE = (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError, zlib.error)
WIDTHS = ("<i1", "<i2", "<i4", "<i8")
# In a fingerprint these words stand for "every tally". Stored runs rest on them: never add one.
EVERY_TALLY = """
    turns decisions stormed_turns idle_turns turns_short_of_gear turns_short_of_a_card
    action_limits_reached spins explorations turns_at_sea wheel_berrys wheel_bones wheel_cards
    wheel_flag wheel_fruit wheel_ship wheel_kuro island_berrys island_cards island_kuro
    island_meat fights fights_won fights_lost kuro_chosen_by_age tokens_drawn tokens_forfeited
    tokens_stolen tokens_returned tokens_sunk empty_bag empty_deck cards_bought meat_bought
    launchers_bought attacks storms_raised currents_raised currents_lifted earthquakes launches
    hits berrys_at_start berrys_from_wheel berrys_from_islands berrys_from_fights
    berrys_from_vouchers berrys_on_cards berrys_on_meat berrys_on_launchers berrys_stolen
    meat_at_start meat_from_islands meat_on_launches meat_stolen
"""
PLAIN_SETTINGS = ["command", "seed", "games", "fixed_seats", "keep_games", "second_opinions"]
PLAIN_SETTINGS += ["steered_by", "options"]
PLAIN_OF_A_BOT = ("name", "origin", "kind", "parameters", "source_hash", "path")


def digest(content: str | bytes) -> str:
    content = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(content).hexdigest()


def fingerprint(arm: Arm) -> str:
    """Equal for two arms that give the same tallies on any seed, whatever their names."""
    parts = [
        identity(arm.rules),
        [entrant.identity() for entrant in arm.entrants],
        arm.seatings,
        arm.games_per_deal,
        sorted(EVERY_TALLY.upper().split() if arm.keep is None else arm.keep),
        *_in_use(arm).items(),
    ]
    return digest(json.dumps(parts, sort_keys=True))[:20]


def settings_to_json(settings: Settings, sources: Sources) -> Json:
    return {name: getattr(settings, name) for name in (*PLAIN_SETTINGS, "ages", "dexterity")} | {
        "rules": rules_to_json(settings.rules),
        "bots": [_entrant_to_json(bot, sources) for bot in settings.bots],
    }


def settings_from_json(run: Migration, sources: Mapping[str, str]) -> Settings:
    stored = run.settings
    return Settings(
        **{name: stored[name] for name in PLAIN_SETTINGS},
        ages=tuple(stored["ages"]),
        dexterity=tuple(stored["dexterity"]),
        rules=rules_from_json(stored["rules"]),
        bots=tuple(run.bot(_entrant_from_json(bot, sources)) for bot in stored["bots"]),
        untallied=frozenset(run.untallied),
    )


def pack_arm(arm: Arm, sources: Sources) -> bytes:
    """Adds the source of the arm's bots to `sources`."""
    plain = {
        "name": arm.name,
        "rules": rules_to_json(arm.rules),
        "entrants": [_entrant_to_json(entrant, sources) for entrant in arm.entrants],
        "seatings": arm.seatings,
        "games_per_deal": arm.games_per_deal,
        "keep": None if arm.keep is None else sorted(arm.keep),
    }
    return zlib.compress(json.dumps(plain | _in_use(arm)).encode())


def _in_use(arm: Arm) -> Json:
    """The fields that are stored and hashed only where they differ from their defaults."""
    people = arm.people and TypeAdapter(People).dump_python(arm.people, mode="json")
    fields = {"people": people, "followed": arm.followed, "counts_gains": arm.counts_gains}
    return {name: value for name, value in fields.items() if value}


def unpack_arm(packed: bytes, sources: Mapping[str, str]) -> Arm:
    plain = json.loads(zlib.decompress(packed))
    plain["rules"] = rules_from_json(plain["rules"])
    plain["entrants"] = tuple(_entrant_from_json(each, sources) for each in plain["entrants"])
    plain["seatings"] = tuple(map(tuple, plain["seatings"]))
    plain["keep"] = unpack_keep(packed)
    if "people" in plain:
        plain["people"] = TypeAdapter(People).validate_python(plain["people"])
    return Arm(**plain)


def unpack_keep(packed: bytes) -> frozenset[str] | None:
    """Just the `keep` of a packed arm."""
    keep = json.loads(zlib.decompress(packed))["keep"]
    return None if keep is None else frozenset(keep)


def pack_tallies(tallies: Tallies) -> bytes:
    """A line of JSON that describes the arrays, then their bytes; all compressed."""
    header: Json = {}
    arrays = []
    for name, tally in sorted(tallies.items()):
        if tally.dtype == object:
            header[name] = {"shape": tally.shape, "values": [int(value) for value in tally.flat]}
            continue
        bits = int(np.abs(tally).max(initial=0)).bit_length()
        width = WIDTHS[(bits // 8).bit_length()]
        header[name] = {"shape": tally.shape, "type": width}
        arrays.append(tally.astype(width).tobytes())
    return zlib.compress(b"".join([json.dumps(header).encode(), b"\n", *arrays]), level=1)


def unpack_tallies(packed: bytes) -> Tallies:
    header, _, arrays = zlib.decompress(packed).partition(b"\n")
    tallies, offset = {}, 0
    for name, entry in json.loads(header).items():
        if "values" in entry:
            flat = np.array(entry["values"], object)
        else:
            narrow = np.frombuffer(arrays, entry["type"], math.prod(entry["shape"]), offset)
            flat, offset = narrow.astype(np.int64), offset + narrow.nbytes
        tallies[name] = flat.reshape(entry["shape"])
    return tallies


def _entrant_to_json(entrant: Entrant, sources: Sources) -> Json:
    def stored_once(text: str) -> str:
        sources[digest(text)] = text
        return digest(text)

    return {name: getattr(entrant, name) for name in PLAIN_OF_A_BOT} | {
        "parameters": dict(entrant.parameters),
        "source": stored_once(entrant.source) if entrant.source else None,
        "handicap": entrant.handicap.stored(),
        **entrant.files(),
        **({"net": stored_once(net_to_text(entrant.net))} if entrant.net else {}),
    }


def _entrant_from_json(stored: Json, sources: Mapping[str, str]) -> Entrant:
    return Entrant(
        **{name: stored[name] for name in PLAIN_OF_A_BOT},
        source=sources[stored["source"]] if stored["source"] else "",
        handicap=Handicap(**{name: tuple(each) for name, each in stored["handicap"].items()}),
        net=net_from_text(sources[stored["net"]]) if "net" in stored else None,
        helpers=stored.get("helpers", {}),
        files_read=stored.get("files_read", {}),
    )
