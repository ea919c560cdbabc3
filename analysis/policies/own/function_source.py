"""A function's source, in a form that neither its layout nor the version of Python changes."""

import ast
import linecache
import warnings
from functools import lru_cache
from types import CodeType

from dragulji.analysis.files.text_files import read_text
from dragulji.analysis.policies.own.user_code import code_within
from dragulji.sim.base.errors import InputError

_Definition = ast.FunctionDef | ast.Lambda
_NO_PART_OF_PLAY = {"annotation", "ctx", "decorator_list", "kind", "returns", "type_comment"}


def source_of(code: CodeType) -> str | None:
    """None if the source is gone, or has been edited since this was compiled from it."""
    try:
        text = read_text(code.co_filename, "source")
    except InputError:  # a notebook's cell is in no file
        text = "".join(linecache.getlines(code.co_filename))
    tree, compiled = _parsed(text)
    if _as_written(code) not in compiled:
        return None
    found = [
        node for node in ast.walk(tree) if isinstance(node, _Definition) and _starts(node, code)
    ]
    if len(found) > 1:  # lambdas on one line; of those around the code, the innermost
        found = [node for node in found if _spans(node, code)][-1:]
    if not found:
        return None
    body = found[0].body
    if isinstance(found[0], ast.FunctionDef) and ast.get_docstring(found[0]) is not None:
        body = found[0].body[1:]
    return _plain([found[0].args, body])


@lru_cache(maxsize=16)
def _parsed(text: str) -> tuple[ast.Module, set[CodeType]]:
    """The tree, and its code as compiled whole or, as notebooks do, a statement at a time."""
    with warnings.catch_warnings(action="ignore"):  # they were given when it was run
        try:
            tree = ast.parse(text)
            units = [tree, *(ast.Module([statement], []) for statement in tree.body)]
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            compiled = [compile(unit, "", "exec", flags, dont_inherit=True) for unit in units]
        except (SyntaxError, ValueError):
            return ast.Module([], []), set()
    return tree, {_as_written(code) for unit in compiled for code in code_within(unit)}


def _as_written(code: CodeType) -> CodeType:
    """Without the flags that a notebook's earlier `from __future__` sets on later cells."""
    constants = (_as_written(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_flags=code.co_flags & 0xFF, co_consts=tuple(constants))


def _starts(node: _Definition, code: CodeType) -> bool:
    if isinstance(node, ast.Lambda):
        return ("<lambda>", node.lineno) == (code.co_name, code.co_firstlineno)
    line = (node.decorator_list[0] if node.decorator_list else node).lineno
    return (node.name, line) == (code.co_name, code.co_firstlineno)


def _spans(node: _Definition, code: CodeType) -> bool:
    body = node.body if isinstance(node, ast.Lambda) else node
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    places = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    return any(start <= first and last <= end for first, last in places) and not any(
        first < (node.lineno, node.col_offset) or last > (node.end_lineno, node.end_col_offset)
        for first, last in places
    )


def _plain(node: object) -> str:
    """As `ast.dump`, whose own text differs between versions. New fields are left out if empty."""
    if isinstance(node, list):
        return f"[{','.join(map(_plain, node))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = [
        f"{name}={_plain(value)}"
        for name, value in sorted(ast.iter_fields(node))
        if name not in _NO_PART_OF_PLAY and value is not None and value != []
    ]
    return f"{type(node).__name__}({','.join(fields)})"
