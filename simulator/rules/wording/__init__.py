"""The rules as a rulebook would print them, in each language that has a catalogue here."""

from simulator.rules.wording.catalogue import ENGLISH, LANGUAGES, Catalogue
from simulator.rules.wording.effect_texts import effect_text

__all__ = ["ENGLISH", "LANGUAGES", "Catalogue", "effect_text"]
