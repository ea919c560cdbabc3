"""Conditions such as `opening_gap>=2 and wilds==0`, turned into data that a kernel runs.

Python's own parser reads the text; nothing in it is ever executed.
"""

import ast
import re
from typing import Annotated

from dragulji.sim.errors import InputError, unknown_name
from dragulji.sim.features import Facts
from dragulji.sim.jit import helper
from dragulji.sim.records import Array, Int32, Record, dtype_of, field_at

FACT_NAMES = tuple(dtype_of(Facts).names or ())
MAX_STEPS = 120  # so the stack of truth values, one bit each, stays within 61 bits
_MAX_LENGTH = 2000
# A comparison is the set of orderings that make it true; the connectives follow.
_LESS, _EQUAL, _GREATER = 1, 2, 4
_AND, _OR, _NOT = 8, 9, 10
_COMPARISONS: dict[type, int] = {
    ast.Lt: _LESS,
    ast.LtE: _LESS | _EQUAL,
    ast.Eq: _EQUAL,
    ast.NotEq: _LESS | _GREATER,
    ast.GtE: _GREATER | _EQUAL,
    ast.Gt: _GREATER,
}
_SPELLINGS = {"≥": ">=", "≤": "<=", "≠": "!=", "=>": ">=", "=<": "<=", "&&": " and ", "||": " or "}
_NO_FACT = -1

ParsedStep = tuple[int, int, int, float]


class Step(Record):
    """One step in postfix order. A comparison sets `left - right` against `number`."""

    operation: Int32
    left: Int32
    right: Int32
    number: float


class Condition(Record):
    length: int
    steps: Annotated[Array, Step, MAX_STEPS]


@helper
def holds(condition: Condition, facts: Facts) -> bool:
    stack = 0
    for index in range(condition.length):
        step = condition.steps[index]
        if step.operation == _NOT:
            stack ^= 1
        elif step.operation == _AND:
            stack = stack >> 1 & (stack | ~1)
        elif step.operation == _OR:
            stack = stack >> 1 | stack & 1
        else:
            value = 0 if step.left == _NO_FACT else field_at(facts, step.left)
            value -= 0 if step.right == _NO_FACT else field_at(facts, step.right)
            order = _LESS if value < step.number else _GREATER if value > step.number else _EQUAL
            stack = stack << 1 | (step.operation & order != 0)
    return stack & 1 != 0


def parse_condition(text: str) -> list[ParsedStep]:
    if len(text) > _MAX_LENGTH:
        raise InputError(f"a condition may have at most {_MAX_LENGTH} characters")
    source = text.lower()
    for typed, meant in _SPELLINGS.items():
        source = source.replace(typed, meant)
    source = " ".join(re.sub(r"(?<![<>=!])=(?!=)", "==", source).split())
    try:
        steps = _steps(ast.parse(source, mode="eval").body)
    except InputError as error:
        raise InputError(f"in the condition {text!r}: {error}") from None
    except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError):
        raise InputError(
            f"cannot read the condition {text!r}; write never, always, or comparisons joined by "
            "and, or and not, such as 'opening_gap>=2 and wilds==0'"
        ) from None
    if len(steps) > MAX_STEPS:
        raise InputError(f"a condition may have at most {MAX_STEPS // 2} comparisons")
    return steps


def _steps(node: ast.expr) -> list[ParsedStep]:
    match node:
        case ast.BoolOp(op=op, values=values):
            return _joined([_steps(v) for v in values], _AND if isinstance(op, ast.And) else _OR)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return [*_steps(operand), (_NOT, 0, 0, 0.0)]
        case ast.Compare(left=left, ops=ops, comparators=rest):
            sides = [left, *rest]
            return _joined(
                [[_compared(sides[i], op, sides[i + 1])] for i, op in enumerate(ops)], _AND
            )
        case ast.Name(id=name):
            if name not in FACT_NAMES:
                raise unknown_name("word", name, (*FACT_NAMES, "never", "always"))
            return [_compared(node, ast.NotEq(), ast.Constant(0))]
    raise SyntaxError


def _joined(parts: list[list[ParsedStep]], connective: int) -> list[ParsedStep]:
    return parts[0] + [step for part in parts[1:] for step in (*part, (connective, 0, 0, 0.0))]


def _compared(left: ast.expr, op: ast.cmpop, right: ast.expr) -> ParsedStep:
    if type(op) not in _COMPARISONS:
        raise SyntaxError
    (left_fact, left_number), (right_fact, right_number) = _side(left), _side(right)
    return _COMPARISONS[type(op)], left_fact, right_fact, right_number - left_number


def _side(node: ast.expr) -> tuple[int, float]:
    match node:
        case ast.Name(id="true" | "false" as word):
            return _NO_FACT, float(word == "true")
        case ast.Name(id=name):
            if name not in FACT_NAMES:
                raise unknown_name("feature", name, FACT_NAMES)
            return FACT_NAMES.index(name), 0.0
        case ast.Constant(value=int() | float() as number):
            return _NO_FACT, float(number)
    raise SyntaxError
