"""`dragulji.simulate`: play a run, or what a stored one still lacks."""

from collections.abc import Iterator
from contextlib import closing

from dragulji.analysis.compute.workers import Scheduler, Workers, open_workers, split
from dragulji.analysis.files.rules_file import RulesLike, resolve_rules
from dragulji.analysis.files.text_files import FilePath
from dragulji.analysis.policies.opponents import Policies, for_each_seat, read_policies
from dragulji.analysis.policies.policy import BEST_POLICY, Policy
from dragulji.analysis.runs.folder import Contents, RunFolder, TemporaryRunFolder
from dragulji.analysis.runs.manifest import Manifest, new_manifest, read_manifest
from dragulji.analysis.runs.parts import COLUMNS, PART_FIELDS, PartEncoder
from dragulji.analysis.runs.replay import check_reproduced
from dragulji.analysis.runs.run import Run
from dragulji.analysis.runs.totals import TOTALLED_FIELDS, no_totals, totals_of
from dragulji.analysis.text.counts import check_players, check_seed, parse_count
from dragulji.sim.base.errors import InputError
from dragulji.sim.base.progress import notice, progress_bar
from dragulji.sim.base.rules import Rules, changed_rules, with_rule
from dragulji.sim.play.job import ENGINE_VERSION, play_deals

DEFAULT_PLAYERS, DEFAULT_DEALS, DEFAULT_SEED = 4, 100_000, 0
# A part is held in memory whole, and is the most that an interruption can cost a thread.
ROWS_IN_A_PART = 40_000
ROWS_IN_A_TOTAL = 200_000
_FEWEST_CHUNKS, _SMALLEST_CHUNK = 64, 500
_DEALS_CHECKED_ON_RESUME = 200


def simulate(
    players: int | None = None,
    deals: int | float | str | None = None,
    policy: Policies | None = None,
    *,
    seed: int | None = None,
    rules: RulesLike = None,
    out: FilePath | None = None,
    resume: bool = False,
    rows: bool = True,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> Run:
    """Play whole deals: by default 100,000 of them, with four `expert` players and seed 0.

    `policy` is one for every seat, or a list with one for each. The rows go to the new folder
    `out`, or else to a temporary one that is deleted with the result; `rows=False` keeps only the
    totals. `resume=True` finishes or extends the run in `out`, which supplies whatever is left out.
    """
    players = None if players is None else check_players(players)
    deals = None if deals is None else parse_count("deals", deals)
    seed = None if seed is None else check_seed(seed)
    rules = None if rules is None else resolve_rules(rules)
    given = None if policy is None else read_policies(policy)
    if out is None and resume:
        raise InputError("--resume needs --out, the folder of the run")
    if out is not None and not rows:
        raise InputError("a stored run keeps its rows: give out= or rows=False, not both")
    folder = None if out is None else RunFolder(out)

    # With a count of deals, one command serves both to start a run and to finish it.
    if folder and resume and (folder.has_run() or deals is None):
        manifest = read_manifest(folder.shown)
        lineup = _resumed_lineup(manifest, players, seed, rules, given)
        manifest = manifest.with_deals(deals or manifest.deals)
    else:
        given = given or [Policy(BEST_POLICY)]
        lineup = for_each_seat(
            given, players or (DEFAULT_PLAYERS if len(given) == 1 else len(given))
        )
        seed = DEFAULT_SEED if seed is None else seed
        manifest = new_manifest(deals or DEFAULT_DEALS, seed, rules or Rules(), lineup)
        lineup, resume = manifest.lineup(list(dict.fromkeys(lineup))), False
        if folder:
            folder.check_free()

    with open_workers(threads, scheduler) as workers:
        if not rows:
            job, size = manifest.job(lineup, TOTALLED_FIELDS), chunk_size(manifest, ROWS_IN_A_TOTAL)
            totals = workers.total(job, range(manifest.deals), totals_of, "Simulating", size)
            return Run(manifest, Contents(totals), None, lineup)
        folder = folder or TemporaryRunFolder()
        with folder.writing():
            contents = _reopen(folder, manifest, lineup) if resume else _begin(folder, manifest)
            try:
                _fill(folder, manifest, contents, lineup, workers)
            except BaseException:
                if out is not None and contents.parts:
                    stored = f"{contents.totals.deals:,} of {manifest.deals:,} deals"
                    notice(f"Stopped with {stored} stored; {folder.how_to_finish()}")
                raise
        return Run(manifest, contents, folder, lineup)


def chunk_size(manifest: Manifest, most_rows: int) -> int:
    """Small enough that a short run still uses every core."""
    most = most_rows // manifest.players // _SMALLEST_CHUNK
    return _SMALLEST_CHUNK * max(1, min(most, manifest.deals // _FEWEST_CHUNKS // _SMALLEST_CHUNK))


def _resumed_lineup(
    stored: Manifest,
    players: int | None,
    seed: int | None,
    rules: Rules | None,
    policies: list[Policy] | None,
) -> list[Policy]:
    """The seats' policies, if all that was asked for agrees with the stored run."""

    def refusal(what: str, flag: str) -> InputError:
        return InputError(f"cannot resume: the run {what}; leave out {flag}, or start a new run")

    if stored.engine_version != ENGINE_VERSION:
        raise InputError(
            f"cannot resume: the run was played by engine version {stored.engine_version}, "
            f"and this is version {ENGINE_VERSION}; start a new run"
        )
    if players not in (None, stored.players):
        raise refusal(f"has {stored.players} players, not {players}", "--players")
    if seed not in (None, stored.seed):
        raise refusal(f"has seed {stored.seed}, not {seed}", "--seed")
    played = stored.rules_played
    if rules and not rules.withhold_opening and "withhold_opening" not in stored.rules:
        notice("Resuming: the run was begun with withhold_opening on, and so it goes on.")
        rules = with_rule(rules, "withhold_opening", True)
    for key, now in changed_rules(rules or played, played).items():
        was = changed_rules(played, rules)[key]
        raise refusal(f"has other rules: {key} is {was}, not {now}", "--rules")
    if policies is None:
        return stored.lineup()
    lineup = for_each_seat(policies, stored.players)
    for seat, (policy, name) in enumerate(zip(lineup, stored.names, strict=True)):
        if not stored.plays_as(seat, policy):
            other = f"not {policy.name}" if policy.name != name else "which has changed since"
            own_code = any("code" in each for each in stored.policies)
            remedy = "give the policies it had" if own_code else "leave out --policy"
            raise InputError(
                f"cannot resume: seat {seat + 1} of the run has the policy {name}, {other}; "
                f"{remedy}, or start a new run"
            )
    return stored.lineup(list(dict.fromkeys(lineup)))


def _begin(folder: RunFolder, manifest: Manifest) -> Contents:
    folder.check_free()  # again, now that nobody else can write
    contents = Contents(no_totals(manifest.players))
    folder.tidy(contents)
    folder.save_manifest(manifest)
    return contents


def _reopen(folder: RunFolder, manifest: Manifest, lineup: list[Policy]) -> Contents:
    stored, contents = read_manifest(folder.shown), folder.examine(manifest)
    if contents.parts:
        last = contents.parts[-1]
        if last.deals.stop > manifest.deals:
            raise InputError(
                f"cannot resume to {manifest.deals:,} deals: the run already has "
                f"{last.deals.stop:,}; give at least that many with --deals"
            )
        # This catches what version numbers and digests miss, such as a table that a policy reads.
        sample = last.deals[:_DEALS_CHECKED_ON_RESUME]
        fields = play_deals(manifest.job(lineup, PART_FIELDS), sample.start, len(sample))
        rows = folder.rows(manifest, last, COLUMNS)
        check_reproduced(manifest, fields, sample, rows, last.deals.start, "cannot resume")
    for problem in contents.problems(min(stored.deals, manifest.deals)):
        notice(f"Resuming: {problem}")
    folder.tidy(contents)
    if manifest.deals != stored.deals:
        folder.save_manifest(manifest)
    return contents


def _fill(
    folder: RunFolder,
    manifest: Manifest,
    contents: Contents,
    lineup: list[Policy],
    workers: Workers,
) -> None:
    gaps, size = contents.gaps(manifest.deals), chunk_size(manifest, ROWS_IN_A_PART)
    chunks: Iterator[range] = (chunk for gap in gaps for chunk in split(gap, size))
    encode = PartEncoder(manifest.id, manifest.names)
    with (
        progress_bar("Simulating", sum(map(len, gaps))) as advance,
        closing(workers.map(manifest.job(lineup, PART_FIELDS), chunks, encode)) as played,
    ):
        for new in played:
            folder.save_part(new)
            contents.parts.append(new.part)
            contents.totals += new.totals
            advance(new.totals.deals)
    contents.parts.sort(key=lambda part: part.deals.start)
