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


class Setting(NamedTuple):
    start: float  # the untuned value
    high: float  # every setting runs from 0 to this
    meaning: str


SETTINGS = {
    "opening": Setting(3, 20, "urgency for the opening; 1 values it at the chips that it saves"),
    "opening_pairs": Setting(1.5, 10, "trust in openings that lack two cards"),
    "opening_singles": Setting(10, 50, "trust in openings that lack three cards"),
    "horizon": Setting(3, 60, "draws that the player counts on for the opening, at first"),
    "ageing": Setting(0.15, 2, "how fast the horizons shrink with each round"),
    "speed": Setting(0.1, 20, "chips per rival for a step of distance, without an opening"),
    "speed_opened": Setting(1, 20, "the same, once the opening is held"),
    "sprint": Setting(5, 40, "extra chips per rival for the last steps to going out"),
    "outs": Setting(3, 10, "steps of distance that having no outs is worth"),
    "pure": Setting(0.3, 5, "steps of distance that lacking the pure companion adds"),
    "foresight": Setting(2, 16, "greatest distance at which outs are counted; more costs time"),
    "links": Setting(0.005, 1, "chips per rival for each live card that would finish a pair"),
    "runs": Setting(1.5, 20, "chips per rival for a likely pure run beside the opening"),
    "shed": Setting(0.4, 10, "weight of deadwood, which grows as the deal ages"),
    "super_sequence": Setting(1.5, 20, "how hard to chase super sequences; 1 is face value"),
    "super_group": Setting(1, 20, "how hard to chase super groups"),
    "marriage": Setting(1, 20, "how hard to chase marriages"),
    "gems": Setting(1, 20, "how hard to collect gems and get them shown"),
    "bonus_horizon": Setting(5, 60, "the horizon for finishing bonus melds"),
    "long_shots": Setting(0.3, 10, "trust in bonus melds that lack two cards"),
    "pile_margin": Setting(0.25, 10, "chips per rival that the pile must gain over a blind draw"),
    "stock_hope": Setting(
        0.5, 10, "weight of the chance that the stock gives the opening or a gem"
    ),
    "feed": Setting(0.15, 10, "chips paid not to discard what the next player seems to collect"),
    "count_seen": Setting(1, 1, "1 counts seen cards to find the live outs, 0 does not"),
    "delay": Setting(0, 100, "willingness to put off going out for a bonus; 0 never does"),
}
# Tuning leaves these alone: they trade time for strength, or are all or nothing.
FIXED_SETTINGS = ("foresight", "count_seen", "delay")
BONUS_SETTINGS = ("super_sequence", "super_group", "marriage", "gems")

# Of `thumb`, in whole numbers. 0 switches a rule off, except as a distance.
HABITS = {
    "throw_loners": Setting(1, 1, "with no opening, throw the card that is in fewest begun ones"),
    "take_outs": Setting(1, 1, "with no opening, take any card that adds outs for it"),
    "leave_melds": Setting(1, 1, "with no opening, leave a card that only lowers the distance"),
    "break_melds": Setting(1, 1, "break a meld rather than lose an out for the opening"),
    "keep_bonuses": Setting(1, 1, "keep the cards of bonus melds, and take the last one"),
    "give_up_round": Setting(6, 100, "from this round, with an opening, throw unmelded honours"),
    "give_up_distance": Setting(2, 16, "the least distance at which it does so"),
    "watch_pickups": Setting(1, 1, "keep cards within two ranks of the next player's pick-ups"),
}
