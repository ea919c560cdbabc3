"""A position's rollouts start from games that are dealt directly, or sampled from a belief."""

from collections import Counter
from dataclasses import replace

import numpy as np

from dragulji.analysis.belief.belief import Belief
from dragulji.analysis.belief.described import DescribedBelief, room_under_top, watched_the_pile
from dragulji.analysis.belief.recorded import recorded_belief
from dragulji.analysis.model.described import possible_fates
from dragulji.analysis.model.move import CardTuple
from dragulji.analysis.model.position import Position, is_wild
from dragulji.analysis.model.setting import Setting
from dragulji.analysis.notation.parser import show_cards
from dragulji.analysis.rivals.kinds import kind_profiles
from dragulji.analysis.rivals.seating import rival_profile
from dragulji.analysis.stats.regression import Floats
from dragulji.analysis.text.messages import _, ngettext
from dragulji.sim.base.actions import PASS_ROUND
from dragulji.sim.base.cards import HAND_SIZE, LANE, NO_CARD, PACK_SIZE
from dragulji.sim.hand.bag import bag_of
from dragulji.sim.hand.deal_rules import deal_rules
from dragulji.sim.observation.features import opening_outs
from dragulji.sim.play.job import Start

_RARE = 0.004
_MAX_ATTEMPTS = 100  # a sample is dealt again if someone goes out in the first round


def start_of(position: Position) -> Start | Belief:
    """Return the start of a job that plays on from the position."""
    if _is_dealt_directly(position):
        return Start(
            round=position.round,
            hero=position.seat - 1,
            open_card=position.open_card,
            conditioned=True,
            passed=position.passed,
            hand=position.hand,
            buried=_buried(position),
            max_attempts=_MAX_ATTEMPTS,
        )
    if position.history is not None:
        return recorded_belief(position)
    # A belief travels to the workers, which get the rivals from the job.
    bare = replace(position, setting=Setting(position.players, position.rules))
    return DescribedBelief(bare, _buried(position), _fold_rates(position.setting))


def assumptions(position: Position) -> list[str]:
    """Say what stands in for the history that was not given."""
    if position.history is not None:
        belief = recorded_belief(position)
        untold = _("The gems shown by those who left are sampled where the record omits them.")
        missed = _("The discards that were not seen are sampled.")
        return [untold] * bool(belief.untold) + [missed] * bool(belief.missed)
    lines = []
    if position.dropped is None and position.most_dropped:
        lines.append(_("How many have dropped is sampled; give it for a sharper answer."))
    if position.passed + (position.dropped or 0) > len(position.shown):
        lines.append(_("Which seats left, and the gems that they show, are sampled."))
    if not position.is_first_move:
        lines.append(
            _("Nobody else is taken to hold a card from the pile. A record tells more.")
            if watched_the_pile(position)
            else _("Earlier pick-ups and discards are sampled. A record tells more.")
        )
        if position.pile == NO_CARD and not position.has_drawn:
            lines.append(_("The top of the pile is sampled; give it for a sharper answer."))
    elif position.seen:
        lines.append(
            _(
                "Nobody has discarded yet, so the seen cards cannot have been thrown. "
                "They are kept out of play until a reshuffle."
            )
        )
    if position.has_drawn and not position.from_pile:
        lines.append(_("The last card typed came from the stock, so any card may be discarded."))
    if len(buried := _buried(position)) < len(position.seen):
        lines.append(
            ngettext(
                "Only {n} seen card can be out of play at this table. Those that matter least "
                "to the hand count as unseen: {cards}.",
                "Only {n} seen cards can be out of play at this table. Those that matter least "
                "to the hand count as unseen: {cards}.",
                len(buried),
                cards=show_cards((Counter(position.seen) - Counter(buried)).elements()),
            )
        )
    return lines


def _fold_rates(setting: Setting) -> Floats | None:
    """Return how often each of a line-up's rivals passes and drops, unless they are all alike."""
    if setting.belief:
        profiles = kind_profiles(setting.players)
    elif setting.rivals and setting.rivals.is_mixed:
        distinct = dict.fromkeys(setting.rivals.at(setting.players))
        profiles = [rival_profile(each, setting.players, setting.rules) for each in distinct]
    else:
        return None
    return np.array(profiles)[:, :2].clip(_RARE, 1 - _RARE)


def _is_dealt_directly(position: Position) -> bool:
    """A first turn that tells nothing of the others but a count can simply be dealt."""
    told = position.pile != NO_CARD or position.taken or position.shown or position.from_pile
    # Dealing directly takes any rival to be as likely as another to have passed.
    rivals = position.setting.rivals
    is_mixed = position.setting.belief or (rivals and rivals.is_mixed)
    seen_thrown = position.seen and position.seat > 1
    return position.round == PASS_ROUND and not (
        told
        or (position.passed and is_mixed)
        or seen_thrown
        or any(turn.unseen_discard for turn in position.history or ())
    )


def _buried(position: Position) -> CardTuple:
    """Return the seen cards that are kept out of the deal: all, if the rules allow so many.

    Otherwise those that matter most to this hand go first.
    """
    hand, open_card = position.hand, position.open_card
    if _is_dealt_directly(position):  # those who pass are dealt their cards too
        room = PACK_SIZE - 1 - HAND_SIZE * position.players - position.has_drawn
    else:
        room = max(room_under_top(position, fates) for fates in possible_fates(position))
    outs = opening_outs(deal_rules(open_card, position.rules), bag_of(hand).once)

    def importance(card: int) -> tuple[bool, bool, int]:
        near = sum(held // LANE == card // LANE and abs(held - card) <= 2 for held in hand)
        return bool(outs >> card & 1), is_wild(card, open_card), near

    return tuple(sorted(position.seen, key=importance, reverse=True)[:room])
