"""The tutor, hints, drills and first answers all show their prices in this form."""

from collections.abc import Iterable

from dragulji.analysis.evaluation.evaluate import Evaluation, evaluate, is_mistake
from dragulji.analysis.evaluation.words import say_loss, say_move
from dragulji.analysis.model.move import KEEPING, Move
from dragulji.analysis.policies.opponents import Policies
from dragulji.analysis.records.sources import RecordSource, read_position
from dragulji.analysis.runs.manifest import Json
from dragulji.analysis.text.messages import _

KINDS = ("pass", "drop", "draw", "discard")
LEAVING, DRAWS = ("pass", "drop"), ("stock", "pile")


def quick_prices(record: RecordSource, opponents: Policies) -> Evaluation:
    """Price the moves of the seat whose move it is."""
    return evaluate(read_position(record, opponents, None))


def kind_of(prices: Evaluation, made: Move | None = None) -> str:
    """Return the kind of drill that the choice belongs to."""
    return kind if (kind := prices.kind(made)) in KINDS else "discard"


def at_table(prices: Evaluation, move: Move) -> Move:
    """Return the move itself, or for `keep` the better of the draws."""
    return next(each for each in prices.losses if not each.leaves) if move == KEEPING else move


def answers_to(kind: str, prices: Evaluation) -> list[Move]:
    """Return the moves that a drill of this kind offers, best first."""
    if kind in LEAVING:
        return [Move(kind), KEEPING] if prices.best.leaves else [KEEPING, Move(kind)]
    return [move for move in prices.losses if not move.leaves]


def options_json(prices: Evaluation, moves: Iterable[Move]) -> list[Json]:
    """Return the options as the page draws them, like those of rollouts."""
    losses = {move: prices.losses[at_table(prices, move)] for move in moves}
    return [
        {
            "action": str(move),
            "label": order_of(move),
            "behind": loss.value,
            "text": _("best") if place == 0 else "−" + say_loss(loss),
            "good": not is_mistake(loss),
        }
        for place, (move, loss) in enumerate(losses.items())
    ]


def order_of(move: Move) -> str:
    """Say the move in words that stand by themselves."""
    said = say_move(move)
    return said[:1].upper() + said[1:]


def best_of(prices: Evaluation) -> Json:
    return {
        "best": str(prices.best),
        "verdict": _("Best: {move}.", move=say_move(prices.best)),
        "reasons": prices.reasons(),
        "options": options_json(prices, prices.losses),
        "note": _(
            "Chips lost against the best move, as a network estimates them, with its usual error."
        ),
    }
