"""One decision function of a user's: compiled if it can be, and otherwise run as plain Python."""

import inspect
import pickle
import re
import reprlib
import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from pathlib import PurePath
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import is_jitted
from numpy.typing import NDArray

from dragulji.analysis.policies.own.parameters import declared_by, setting_key
from dragulji.analysis.policies.own.python_view import VIEW_FIELDS, PythonView
from dragulji.analysis.policies.own.user_code import (
    frozen_function,
    is_installed,
    is_library,
    names_within,
)
from dragulji.sim.base.errors import InputError, unknown_name
from dragulji.sim.base.progress import notice_once
from dragulji.sim.machine.numba_internals.users_functions import cloudpickle
from dragulji.sim.observation.user_view import ASKS_CHOICE, ASKS_NOTHING, ASKS_RANKING, UserView
from dragulji.sim.play.choosing import Hook
from dragulji.sim.play.hooks import DecisionError, PolicyError
from dragulji.sim.play.seated_policy import SeatedPolicy


class OwnFunction:
    """`compile_it` is True to insist on compiling, False never to try, and None to try."""

    def __init__(self, decision: str, given: Any, compile_it: bool | None = None) -> None:
        function = given.py_func if is_jitted(given) else given
        if not callable(function) or isinstance(function, type):
            raise InputError(f"{decision}= takes a function of the view, not {given!r}")
        self.decision, self.parameters = decision, declared_by(decision, function)
        self._python: Callable[..., Any] = function
        self._frozen = frozen_function(function) if inspect.isfunction(function) else None
        self._compile_it = True if is_jitted(given) and compile_it is None else compile_it
        self._hook: Hook | None = None
        self._told, self.asks = False, _asks(function)
        self._hindrance = "" if self._frozen else "it is an object or a method, not a function"

    def compiling(self, compile_it: bool) -> "OwnFunction":
        if compile_it == self._compile_it:
            return self
        twin = object.__new__(OwnFunction)
        vars(twin).update(vars(self), _compile_it=compile_it)
        return twin

    def arguments(self, values: Mapping[str, float]) -> tuple[float, ...]:
        return tuple(values[setting_key(name)] for name in self.parameters)

    def compiled(self, policy: str) -> Hook | None:
        """None if it runs as Python, which is then said."""
        if self._compile_it is not False and not (self._hook or self._hindrance):
            self._try_compiling(policy)
        if self._compile_it is False:
            why = ""
        elif self._hook:
            return self._hook
        elif self._compile_it:
            raise self._refusal(policy, f"does not compile: {self._hindrance}")
        else:
            why = f" It does not compile: {self._hindrance}."
        if not self._told:  # later calls come from threads that have no listener of their own
            self._told = True
            notice_once(
                f"Note: {self._label()} runs as plain Python, on one core and much slower than "
                f"compiled code.{why}"
            )
        return None

    def interpret(self, view: NDArray[np.uint8]) -> int:
        shown = PythonView(view)
        given = shown.record["call"]["arguments"] if self.parameters else ()
        keywords = {
            name: int(value) if parameter.is_whole() else float(value)
            for (name, parameter), value in zip(self.parameters.items(), given, strict=False)
        }
        try:
            answer = self._python(shown, **keywords)
        except (Exception, SystemExit) as error:
            what = f"raised {type(error).__name__}: {error}".removesuffix(": ")
            raise DecisionError(what + _users_line(error)) from None
        if isinstance(answer, np.ndarray) and answer.size == 1:  # as a model predicts one row
            answer = answer.item()
        if isinstance(answer, bool | np.bool_):
            if self.decision != "discard":
                return int(answer)
        elif isinstance(answer, Integral) and abs(int(answer)) < 2**63:
            return int(answer)
        raise DecisionError(
            f"returned {reprlib.repr(answer)}, but must return {self._answer()}, or INHERIT"
        )

    def __getstate__(self) -> dict[str, Any]:
        """By value, since its module may be nowhere else. Compiled code needs only its copy."""
        state = vars(self) | {"_hook": None, "_python": None}
        if self._hook and self._compile_it is not False:
            return state | {"_compile_it": True}
        if self._hindrance or self._compile_it is False:
            state["_frozen"] = None
        try:
            return state | {"_python": cloudpickle.dumps(self._python)}
        except Exception as error:  # an object may refuse in any way
            if state["_frozen"]:
                return state | {"_compile_it": True}
            raise PolicyError(
                f"{self._label()} is plain Python that cannot be sent to another process "
                f"({error}); run it on this machine, without a scheduler"
            ) from None

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _python=state["_python"] and pickle.loads(state["_python"]))

    def __deepcopy__(self, memo: object) -> "OwnFunction":
        return self

    def _try_compiling(self, policy: str) -> None:
        function: Any = self._frozen
        arguments = (UserView.numba_type(), *self._argument_types())
        try:
            with warnings.catch_warnings(action="ignore"):
                function.compile(arguments)
        except Exception as error:  # numba lets some failures through in their own classes
            cause = _compile_failure(error)
            if isinstance(error, KeyError):  # a misspelt field, which Python would not find either
                raise self._refusal(policy, f"does not compile: {cause}") from None
            self._hindrance = cause
            return
        returned = function.overloads[arguments].signature.return_type
        wanted = (types.Integer,) if self.decision == "discard" else (types.Integer, types.Boolean)
        if not isinstance(returned, wanted):
            found = "None" if isinstance(returned, types.Optional | types.NoneType) else returned
            raise self._refusal(
                policy, f"must always return {self._answer()}, or INHERIT, not {found}"
            )
        self._hook = self._given_its_arguments(function) if len(arguments) > 1 else function

    def _argument_types(self) -> list[Any]:
        others = list(inspect.signature(self._frozen.py_func).parameters.values())[1:]  # type: ignore[union-attr]
        return [
            types.Omitted(each.default)
            if each.name not in self.parameters
            else (types.int64 if self.parameters[each.name].is_whole() else types.float64)
            for each in others
        ]

    def _given_its_arguments(self, function: Any) -> Hook:
        # numba cannot unpack keywords, so the call is written out. The names are identifiers.
        keywords = "".join(
            f", {name}={'int' * parameter.is_whole()}(view.call.arguments[{at}])"
            for at, (name, parameter) in enumerate(self.parameters.items())
        )
        hook: Hook = njit(eval(f"lambda view: function(view{keywords})", {"function": function}))
        return hook

    def _answer(self) -> str:
        return "a card" if self.decision == "discard" else "True or False"

    def _label(self) -> str:
        name = getattr(self._python, "__name__", type(self._python).__name__)
        return f"{self.decision}(view)" if name == self.decision else f"{self.decision}={name}"

    def _refusal(self, policy: str, what: str) -> PolicyError:
        return PolicyError(f"policy {policy}: {self.decision}(view) {what}")


def runs_python(policies: Iterable[SeatedPolicy]) -> bool:
    """Whether any function of theirs is interpreted. Finding out may take a compile."""
    hooks = [own.compiled(each.name) for each in policies for own in each.functions.values()]
    return None in hooks


def _users_line(error: BaseException) -> str:
    places = [
        f" {_place(frame.f_code.co_filename, line)}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not (
            is_library(frame.f_globals.get("__name__")) or is_installed(frame.f_code.co_filename)
        )
    ]
    return places[-1] if places else ""


def _place(file: str, line: object) -> str:
    in_cell = "ipykernel" in file or "ipython-input" in file  # whose file has no telling name
    return f"(line {line} of its cell)" if in_cell else f"({PurePath(file).name}, line {line})"


def _compile_failure(error: Exception) -> str:
    """What is wrong and where, without numba's colours, passes and type names."""
    if isinstance(error, KeyError):
        return str(unknown_name("field of the view", error.args[0], VIEW_FIELDS))
    view = UserView.numba_type()
    text = str(error).replace(repr(view), "view").replace(str(view), "view")
    text = re.sub(r"\x1b\[[0-9;]*m|Failed in nopython mode pipeline.*", "", text)
    lines = [line.strip() for line in text.splitlines() if line.strip()] or [repr(error)]
    cause = " ".join(lines[:2]) if lines[0].endswith(":") else lines[0]
    if untyped := re.search(r"name '(\w+)': (Cannot .*)", cause):
        cause = f"numba cannot use '{untyped[1]}'"
        if "<class 'function'>" in untyped[2]:
            cause += "; put @numba.njit on the functions that it calls"
    place = re.search(r'File "(.*?)", line (\d+)', text)
    return cause[:400] + (f" {_place(place[1], place[2])}" if place else "")


def _asks(function: object) -> int:
    """The base policy's answer takes time, so it is worked out only for code that may read it."""
    names = names_within(function) if inspect.isfunction(function) else {"ranking"}
    if "ranking" in names:
        return ASKS_RANKING
    return ASKS_CHOICE if "base_choice" in names else ASKS_NOTHING
