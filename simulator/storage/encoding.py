"""Settings, arms and tallies as plain data. Reading them back runs no code."""

import hashlib
import json
import math
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from simulator.records.additions import added_fields, read_added_fields
from simulator.records.arms import Arm, Entrant, Handicap
from simulator.records.nets import net_from_text, net_to_text
from simulator.records.record import Settings
from simulator.records.tallies import Tallies
from simulator.rules.building import rules_from_json, rules_to_json

Json = dict[str, Any]
# Bots' Python files and experts' nets, as text, by its SHA-256, so that each is stored once.
Sources = dict[str, str]

# What reading damaged data can raise.
DAMAGE = (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError, zlib.error)
WIDTHS = ("<i1", "<i2", "<i4", "<i8")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def settings_to_json(settings: Settings, sources: Sources) -> Json:
    return {
        "command": settings.command,
        "began_in_format": settings.began_in_format,
        "seed": settings.seed,
        "games": settings.games,
        "fixed_seats": settings.fixed_seats,
        "keep_games": settings.keep_games,
        "ages": settings.ages,
        "dexterity": settings.dexterity,
        "second_opinions": settings.second_opinions,
        "steered_by": settings.steered_by,
        "options": settings.options,
        "rules": rules_to_json(settings.rules),
        "bots": [_entrant_to_json(bot, sources) for bot in settings.bots],
    }


def settings_from_json(stored: Json, sources: Mapping[str, str]) -> Settings:
    return Settings(
        command=stored["command"],
        rules=rules_from_json(stored["rules"]),
        seed=stored["seed"],
        games=stored["games"],
        bots=tuple(_entrant_from_json(bot, sources) for bot in stored["bots"]),
        fixed_seats=stored["fixed_seats"],
        keep_games=stored["keep_games"],
        second_opinions=stored.get("second_opinions", False),
        steered_by=stored.get("steered_by", ""),
        options=stored["options"],
        began_in_format=stored.get("began_in_format", 1),
        ages=tuple(stored.get("ages", ())),
        dexterity=tuple(stored.get("dexterity", ())),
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
        **added_fields(arm),
    }
    return zlib.compress(json.dumps(plain).encode())


def unpack_arm(packed: bytes, sources: Mapping[str, str]) -> Arm:
    plain = json.loads(zlib.decompress(packed))
    return Arm(
        name=plain["name"],
        rules=rules_from_json(plain["rules"]),
        entrants=tuple(_entrant_from_json(entrant, sources) for entrant in plain["entrants"]),
        seatings=tuple(tuple(seating) for seating in plain["seatings"]),
        games_per_deal=plain["games_per_deal"],
        keep=_keep_in(plain),
        **read_added_fields(Arm, plain),
    )


def unpack_keep(packed: bytes) -> frozenset[str] | None:
    """Just the `keep` of a packed arm."""
    return _keep_in(json.loads(zlib.decompress(packed)))


def _keep_in(plain: Json) -> frozenset[str] | None:
    return None if plain["keep"] is None else frozenset(plain["keep"])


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
    source = digest(entrant.source) if entrant.source else None
    if source:
        sources[source] = entrant.source
    return {
        "name": entrant.name,
        "origin": entrant.origin,
        "kind": entrant.kind,
        "parameters": dict(entrant.parameters),
        "source_hash": entrant.source_hash,
        "path": entrant.path,
        "source": source,
        "handicap": entrant.handicap.to_json(),
        **added_fields(entrant),
        **_net_to_json(entrant, sources),
    }


def _net_to_json(entrant: Entrant, sources: Sources) -> Json:
    if entrant.net is None:
        return {}
    text = net_to_text(entrant.net)
    sources[digest(text)] = text
    return {"net": digest(text)}


def _entrant_from_json(stored: Json, sources: Mapping[str, str]) -> Entrant:
    return Entrant(
        name=stored["name"],
        origin=stored["origin"],
        kind=stored["kind"],
        parameters=stored["parameters"],
        source_hash=stored["source_hash"],
        path=stored["path"],
        source=sources[stored["source"]] if stored["source"] else "",
        handicap=_handicap_from_json(stored["handicap"]),
        net=net_from_text(sources[stored["net"]]) if "net" in stored else None,
        **read_added_fields(Entrant, stored),
    )


def _handicap_from_json(stored: Json) -> Handicap:
    return Handicap(
        forbidden=tuple(stored["forbidden"]),
        blank_cards=tuple(stored["blank_cards"]),
        at_random=tuple(stored["at_random"]),
        **read_added_fields(Handicap, stored),
    )
