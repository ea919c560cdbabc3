"""`evaluate` prices the moves of a position. Advice, review and the app all ask it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from dragulji.analysis.belief.rivals import setting_at
from dragulji.analysis.compute.chunks import Workers
from dragulji.analysis.evaluation import race as racing
from dragulji.analysis.evaluation.network import NO_LOSS, network_losses, opinion_of
from dragulji.analysis.evaluation.plan import plan_rollouts
from dragulji.analysis.evaluation.race import Race, Track
from dragulji.analysis.evaluation.reasons import reasons
from dragulji.analysis.evaluation.standings import Standings, endings_of
from dragulji.analysis.hands.features import FactRows
from dragulji.analysis.model.move import Move
from dragulji.analysis.model.position import Position
from dragulji.analysis.policies.policy import Policy
from dragulji.analysis.stats.intervals import Estimate

KINDS = ("pass", "drop", "draw", "discard", "out")
LEAST_MISTAKE = 0.5  # chips
# When rollouts check the network, these set how many moves and samples they try.
_MOST_RIVAL_MOVES, _SHARE_TO_PICK = 3, 0.3
_FEWEST_TO_PICK, _FEWEST_TO_PRICE, _MOST_ROLLOUTS = 10, 20, 9600


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The prices of a position's moves."""

    position: Position
    losses: Mapping[Move, Estimate]  # against the best move, which comes first
    facts: FactRows  # of the hand, for a keep model
    race: Race | None = None  # behind the prices, unless they are the network's
    rematch: Race | None = None  # of the best move and the one played, on fresh deals

    @property
    def best(self) -> Move:
        return next(iter(self.losses))

    def is_mistake(self, move: Move) -> bool:
        return is_mistake(self.losses[move])

    def kind(self, made: Move | None = None) -> str:
        """Say what the choice was about: a wrong draw on the first turn is not about passing."""
        moves = (
            self.position.legal_moves if made is None or made == self.best else (made, self.best)
        )
        actions = {move.action for move in moves}
        return next(
            (kind for kind in ("pass", "drop", "out", "discard") if kind in actions), "draw"
        )

    def reasons(self, against: Move | None = None) -> list[str]:
        """Say why the best move beats this one, by default the least mistake."""
        moves = list(self.losses)
        worse = against or next(filter(self.is_mistake, moves), moves[-1])
        return reasons(self.position, self.best, worse)

    def might_gain(self, move: Move, over: Move) -> float:
        """Return the most that one move might gain over another, for all that the prices tell."""
        own, other = self.losses[move], self.losses[over]
        return other.value - own.value + max(own.margin, other.margin)


@dataclass(frozen=True)
class Search:
    """How a position is rolled out. By default, rollouts stop once the verdict is clear."""

    workers: Workers
    seed: int
    policy: Policy  # it plays the hero's later turns
    error: float | None = None  # the margin to stop at, in chips
    rollouts: int | None = None
    # In microseconds of one core. With it, only the moves that the network finds close are tried.
    budget: float | None = None
    on_update: Callable[[Evaluation], object] | None = None
    moves: Sequence[Move] | None = None  # the only ones to race; by default, all
    standings: Standings | None = None  # with them, prices are points of the chance to end top


def is_mistake(loss: Estimate) -> bool:
    return loss.value >= LEAST_MISTAKE and loss.low > 0


def evaluate(
    position: Position, search: Search | None = None, played: Move | None = None
) -> Evaluation:
    """Price the moves by the network, or with a `search` by rollouts.

    The winner of a race owes some of its lead to luck, so `played` is priced on fresh deals.
    """
    if search is None:
        opinion = opinion_of(position)
        return Evaluation(position, network_losses(opinion), opinion.facts)
    if search.budget:
        prior = evaluate(position)
        return _check_the_network(prior, search, search.budget, played or prior.best)
    return _race_every_move(position, search, played)


def _race_every_move(position: Position, search: Search, played: Move | None) -> Evaluation:
    plan = plan_rollouts(
        position,
        search.moves or position.legal_moves,
        search.policy,
        search.seed,
        search.rollouts,
        for_chips=search.error is not None,
    )
    if search.standings:
        lineup = setting_at(position).seat(search.policy)
        endings = endings_of(
            search.workers, lineup, search.standings, position.seat - 1, search.seed
        )
        plan = replace(plan, endings=endings)
    tell = search.on_update

    def found(race: Race, rematch: Race | None = None) -> Evaluation:
        losses = {move: race.edge(move) for move in race.ranking}
        if rematch and played:
            losses[played] = rematch.latest.edge(race.best, played)
        return Evaluation(position, losses, plan.facts, race, rematch)

    track = Track(search.workers, plan, tell and (lambda so_far: tell(found(so_far))))
    if search.rollouts is not None:
        race = racing.race_for(track, plan.options, search.rollouts)
    elif search.error is not None:
        race = racing.race_to_precision(track, plan.options, search.error)
    else:
        race = racing.race_until_clear(track)
    if played is None or played == race.best:
        return found(race)
    pair = race.best, played
    track = track.afresh(tell and (lambda so_far: tell(found(race, so_far))))
    if search.error is not None:
        return found(race, racing.race_to_precision(track, pair, search.error))
    size = search.rollouts or racing.rollouts_for_a_loss(plan, pair)
    return found(race, racing.race_for(track, pair, size))


def _check_the_network(
    prior: Evaluation, search: Search, budget: float, played: Move
) -> Evaluation:
    """Pick the best by rollouts and the network together, each weighed by its precision."""
    close = [m for m in prior.losses if m != played and prior.might_gain(m, prior.best) >= 0]
    moves, position = [played, *close[:_MOST_RIVAL_MOVES]], prior.position
    plan = plan_rollouts(position, moves, search.policy, search.seed, budget=budget)

    def size(options: Sequence[Move], share: float, fewest: int) -> int:
        affordable = min(plan.affords(options, share * budget), _MOST_ROLLOUTS)
        return plan.whole_chains(max(affordable, fewest * plan.chain))

    def value(move: Move) -> float:
        rolled, guess = race.latest.edge(move, prior.best), prior.losses[move]
        noise, error = rolled.margin**2, guess.margin**2
        trust = error / (error + noise) if noise else 1.0
        return trust * rolled.value - (1 - trust) * guess.value

    track = Track(search.workers, plan)
    race = racing.race_for(track, moves, size(moves, _SHARE_TO_PICK, _FEWEST_TO_PICK))
    if (best := max(moves, key=value)) == played:
        return Evaluation(position, {played: NO_LOSS}, prior.facts, race)
    pair = best, played
    pricing = size(pair, 1 - _SHARE_TO_PICK, _FEWEST_TO_PRICE)
    rematch = racing.race_for(track.afresh(None), pair, pricing)
    return Evaluation(
        position, {best: NO_LOSS, played: rematch.latest.edge(*pair)}, prior.facts, race, rematch
    )
