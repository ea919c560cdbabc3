"""Conditions such as `opening_gap>=2 and wilds==0`, turned into data that a kernel runs.

Python's own parser reads the text; nothing in it is ever executed.
"""

import ast
import re
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.machine.jit import helper
from dragulji.sim.machine.records import Array, Int32, Record, dtype_of, field_at
from dragulji.sim.observation.features import Facts

FACT_NAMES = tuple(dtype_of(Facts).names or ())
MAX_STEPS = 120  # so the stack of truth values, one bit each, stays within 61 bits
_MAX_LENGTH = 4000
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
_LARGEST_NUMBER = 10**6
_TIE = 1e-9  # so that 0.1 * 3 equals 0.3

_FACTS = len(FACT_NAMES)
Sum = NDArray[np.float64]  # a multiple of each fact, and then a constant
_ONE: Sum = np.eye(_FACTS + 1)[-1]
ParsedStep = tuple[int, Sum]


class Step(Record):
    """One step in postfix order. A comparison sets the sum of its multiples against 0."""

    operation: Int32
    multiples: Annotated[Array, np.float64, _FACTS + 1]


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
            value = step.multiples[_FACTS]
            for fact in range(_FACTS):
                value += step.multiples[fact] * field_at(facts, fact)
            order = _LESS if value < -_TIE else _GREATER if value > _TIE else _EQUAL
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
            return [*_steps(operand), (_NOT, _ONE)]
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
    return parts[0] + [step for part in parts[1:] for step in (*part, (connective, _ONE))]


def _compared(left: ast.expr, op: ast.cmpop, right: ast.expr) -> ParsedStep:
    if type(op) not in _COMPARISONS:
        raise SyntaxError
    return _COMPARISONS[type(op)], _sum(left) - _sum(right)


def _sum(node: ast.expr) -> Sum:
    match node:
        case ast.Name(id="true" | "false" as word):
            return _ONE * (word == "true")
        case ast.Name(id=name):
            if name not in FACT_NAMES:
                raise unknown_name("feature", name, FACT_NAMES)
            return np.roll(_ONE, 1 + FACT_NAMES.index(name))
        case ast.Constant(value=int() | float() as number) if abs(number) <= _LARGEST_NUMBER:
            return _ONE * number
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_sum(operand)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as op, right=right):
            return _sum(left) + _sum(right) * (1 if isinstance(op, ast.Add) else -1)
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            factor, other = sorted(
                (_sum(left), _sum(right)), key=lambda side: bool(side[:-1].any())
            )
            if factor[:-1].any():
                raise InputError("a feature can be multiplied by a number, but not by a feature")
            return other * float(factor[-1])
    raise SyntaxError
