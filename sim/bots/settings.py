"""The settings of the policy family that values hands in chips, and those of `thumb`."""

from typing import NamedTuple

from dragulji.sim.machine.records import Record


class Weights(Record):
    opening: float
    opening_pairs: float
    opening_singles: float
    horizon: float
    ageing: float
    speed: float
    speed_opened: float
    sprint: float
    outs: float
    pure: float
    foresight: float
    links: float
    runs: float
    shed: float
    super_sequence: float
    super_group: float
    marriage: float
    gems: float
    bonus_horizon: float
    long_shots: float
    pile_margin: float
    stock_hope: float
    feed: float
    count_seen: float
    delay: float


class ThumbSettings(Record):
    throw_loners: int
    take_outs: int
    leave_melds: int
    break_melds: int
    keep_bonuses: int
    give_up_round: int
    give_up_distance: int
    watch_pickups: int


class SettingRange(NamedTuple):
    start: float  # the untuned value
    high: float  # every setting runs from 0 to this
    meaning: str


SETTINGS = {
    "opening": SettingRange(
        3, 20, "urgency for the opening; 1 values it at the chips that it saves"
    ),
    "opening_pairs": SettingRange(1.5, 10, "trust in openings that lack two cards"),
    "opening_singles": SettingRange(10, 50, "trust in openings that lack three cards"),
    "horizon": SettingRange(3, 60, "draws that the player counts on for the opening, at first"),
    "ageing": SettingRange(0.15, 2, "how fast the horizons shrink with each round"),
    "speed": SettingRange(0.1, 20, "chips per rival for a step of distance, without an opening"),
    "speed_opened": SettingRange(1, 20, "the same, once the opening is held"),
    "sprint": SettingRange(5, 40, "extra chips per rival for the last steps to going out"),
    "outs": SettingRange(3, 10, "steps of distance that having no outs is worth"),
    "pure": SettingRange(0.3, 5, "steps of distance that lacking the pure companion adds"),
    "foresight": SettingRange(
        2, 16, "greatest distance at which outs are counted; more costs time"
    ),
    "links": SettingRange(0.005, 1, "chips per rival for each live card that would finish a pair"),
    "runs": SettingRange(1.5, 20, "chips per rival for a likely pure run beside the opening"),
    "shed": SettingRange(0.4, 10, "weight of deadwood, which grows as the deal ages"),
    "super_sequence": SettingRange(1.5, 20, "how hard to chase super sequences; 1 is face value"),
    "super_group": SettingRange(1, 20, "how hard to chase super groups"),
    "marriage": SettingRange(1, 20, "how hard to chase marriages"),
    "gems": SettingRange(1, 20, "how hard to collect gems and get them shown"),
    "bonus_horizon": SettingRange(5, 60, "the horizon for finishing bonus melds"),
    "long_shots": SettingRange(0.3, 10, "trust in bonus melds that lack two cards"),
    "pile_margin": SettingRange(
        0.25, 10, "chips per rival that the pile must gain over a blind draw"
    ),
    "stock_hope": SettingRange(
        0.5, 10, "weight of the chance that the stock gives the opening or a gem"
    ),
    "feed": SettingRange(
        0.15, 10, "chips paid not to discard what the next player seems to collect"
    ),
    "count_seen": SettingRange(1, 1, "1 counts seen cards to find the live outs, 0 does not"),
    "delay": SettingRange(0, 100, "willingness to put off going out for a bonus; 0 never does"),
}
# Tuning leaves these alone: they trade time for strength, or are all or nothing.
FIXED_SETTINGS = ("foresight", "count_seen", "delay")
BONUS_SETTINGS = ("super_sequence", "super_group", "marriage", "gems")

# Of `thumb`, in whole numbers. 0 switches a rule off, except as a distance.
HABITS = {
    "throw_loners": SettingRange(
        1, 1, "with no opening, throw the card that is in fewest begun ones"
    ),
    "take_outs": SettingRange(1, 1, "with no opening, take any card that adds outs for it"),
    "leave_melds": SettingRange(
        1, 1, "with no opening, leave a card that only lowers the distance"
    ),
    "break_melds": SettingRange(1, 1, "break a meld rather than lose an out for the opening"),
    "keep_bonuses": SettingRange(1, 1, "keep the cards of bonus melds, and take the last one"),
    "give_up_round": SettingRange(
        6, 100, "from this round, with an opening, throw unmelded honours"
    ),
    "give_up_distance": SettingRange(2, 16, "the least distance at which it does so"),
    "watch_pickups": SettingRange(
        1, 1, "keep cards within two ranks of the next player's pick-ups"
    ),
}
