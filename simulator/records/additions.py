"""The fields of an arm that are newer than format 1. They are stored and hashed only when in use.

So a new field of `Arm`, `Entrant` or `Handicap` needs only a default that plays as before, and
stored runs keep their fingerprints. A field with `compare=False` is left out altogether.
"""

from collections.abc import Mapping
from dataclasses import MISSING, Field, fields
from functools import cache
from typing import Any, cast

from pydantic import TypeAdapter

from simulator.records import format_1

# The metadata of a field that its record stores and hashes in a way of its own.
STORED_APART = {"stored_apart": True}


def added_fields(record: Any) -> dict[str, Any]:
    """The newer fields that differ from their defaults, as JSON holds them."""
    return {
        field.name: adapter.dump_python(value, mode="json")
        for field, adapter in _newer_fields(record.__class__)
        if (value := getattr(record, field.name)) != _default_of(field)
    }


def read_added_fields(kind: type, stored: Mapping[str, Any]) -> dict[str, Any]:
    return {
        field.name: adapter.validate_python(stored[field.name])
        for field, adapter in _newer_fields(kind)
        if field.name in stored
    }


@cache
def _newer_fields(kind: type) -> list[tuple[Field[Any], TypeAdapter[Any]]]:
    return [
        (field, TypeAdapter(cast(Any, field.type)))
        for field in fields(kind)
        if field.compare and field.metadata != STORED_APART
        if field.name not in format_1.FIELDS[kind.__name__]
    ]


def _default_of(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()
