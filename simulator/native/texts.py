"""Compiled code holds no text, so a name is compared by a number made from it."""

import hashlib


def text_key(text: str) -> int:
    """Compiled, this is a constant: see native/intrinsics.py."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])
