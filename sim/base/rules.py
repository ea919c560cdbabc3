"""House rules and chip values."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from dragulji.sim.base.errors import InputError, unknown_name, whole_number

MAX_CHIPS = 1000
MAX_ROUNDS = 1000
CHOICES = {"gems_pay": ("melded", "held"), "empty_stock": ("reshuffle", "void")}
SWITCHES = (
    "gems_at_face_value",
    "marriage_in_opening",
    "wild_in_super_sequence",
    "withhold_opening",
)


@dataclass(frozen=True, kw_only=True)
class Chips:
    """What each fee and bonus is worth, in whole chips."""

    pass_fee: int = 4
    drop_fee: int = 8
    no_opening: int = 12
    super_sequence: int = 4
    super_group: int = 2
    marriage: int = 3
    gem: int = 2
    gem_pair: int = 5
    gem_super_group: int = 10

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            object.__setattr__(self, name, whole_number(f"chips.{name}", value, 0, MAX_CHIPS))


@dataclass(frozen=True, init=False)
class Rules:
    """The rules in force: `Rules(gems_pay="held", chips={"pass_fee": 6})`.

    The keys are those of a rules file; whatever is left out keeps its default.
    """

    gems_pay: str = "melded"
    gems_at_face_value: bool = False
    marriage_in_opening: bool = False
    wild_in_super_sequence: bool = False
    withhold_opening: bool = False
    empty_stock: str = "reshuffle"
    max_rounds: int = 100
    chips: Chips = field(default_factory=Chips)

    def __init__(self, /, **changes: Any) -> None:
        object.__setattr__(self, "chips", Chips())
        for key, value in changes.items():
            object.__setattr__(self, key, _checked(key, value))

    def to_dict(self) -> dict[str, Any]:
        """Every rule, such that `Rules(**rules.to_dict()) == rules`."""
        return asdict(self)


CHIP_KEYS = tuple(each.name for each in fields(Chips))
RULE_KEYS = tuple(each.name for each in fields(Rules))


def with_rule(rules: Rules, key: str, value: object) -> Rules:
    """A copy with one house rule or chip value changed."""
    values = rules.to_dict()
    key = key.removeprefix("chips.")
    (values["chips"] if key in CHIP_KEYS else values)[key] = value
    return Rules(**values)


def stored_rules(table: Mapping[str, Any]) -> Rules:
    """Return the rules of a stored run, game or drill.

    Those stored without the key `withhold_opening` were played with it on.
    """
    return Rules(**{"withhold_opening": True, **table})


def flat_rules(rules: Rules) -> dict[str, Any]:
    """Return every rule and then every chip value, by its key."""
    return {key: getattr(rules, key) for key in RULE_KEYS if key != "chips"} | vars(rules.chips)


def changed_rules(rules: Rules, base: Rules | None = None) -> dict[str, Any]:
    """Return each rule and chip value that differs from `base`, by default the standard rules."""
    usual = flat_rules(base or Rules())
    return {key: value for key, value in flat_rules(rules).items() if value != usual[key]}


def differ_in_play(rules: Rules, other: Rules) -> list[str]:
    """Return the keys in which they differ, but for one that hardly moves any decision."""
    return sorted(changed_rules(rules, other).keys() - {"withhold_opening"})


def _checked(key: str, value: object) -> object:
    if key in CHOICES:
        if value not in CHOICES[key]:
            raise unknown_name(f"{key} value", value, CHOICES[key])
        return value
    if key in SWITCHES:
        if value not in (True, False):
            raise InputError(f"{key} must be true or false, not {value!r}")
        return bool(value)
    if key == "max_rounds":
        return whole_number(key, value, 1, MAX_ROUNDS)
    if key == "chips":
        return _checked_chips(value)
    if key in CHIP_KEYS:
        raise InputError(f"{key} is a chip value: put it under [chips]")
    raise unknown_name("rules key", key, RULE_KEYS + CHIP_KEYS)


def _checked_chips(value: object) -> Chips:
    if isinstance(value, Chips):
        return value
    if not isinstance(value, Mapping):
        raise InputError(f"chips must be a table of chip values, not {value!r}")
    for key in value:
        if key in RULE_KEYS:
            raise InputError(f"{key} is not a chip value: put it above [chips]")
        if key not in CHIP_KEYS:
            raise unknown_name("chips key", key, CHIP_KEYS)
    return Chips(**value)
