"""The compiler is the riskiest code that we have, so it may shrink but not grow."""

import ast
from pathlib import Path

from strategies.loading import compiler

# Statements, so that comments are free and long lines gain nothing. Lower it when you can.
MOST_STATEMENTS = 1_162


def test_the_compiler_does_not_grow():
    """A form of Python that it does not know still plays, uncompiled, and needs no new code."""
    files = Path(compiler.__file__).parent.rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    assert sum(isinstance(node, ast.stmt) for node in nodes) <= MOST_STATEMENTS
