"""Records and reviews: of a game played here, or of a record that was opened."""

from collections.abc import Callable

import dragulji as dg
from dragulji._study.as_json import blocks_json
from dragulji._study.desk import Desk, Json
from dragulji._study.playing.evening import Sitting
from dragulji._study.playing.games import sitting_of
from dragulji._study.request import ApiRequest
from dragulji.analysis.display.blocks import Lead
from dragulji.analysis.records.record import DealRecord
from dragulji.analysis.records.saving import records_text
from dragulji.analysis.text.messages import _, current_language


def record(desk: Desk, request: ApiRequest) -> Json:
    """As the player saw it, so it may be saved in the middle of a deal."""
    sittings = _sittings(desk, request)
    records = [_named(each, each.table.record(each.seat)) for each in sittings]
    return {
        "text": records_text(records, current_language()),
        "rules": sittings[0].evening.rules.to_dict(),
        "opponents": desk.rivals.named(sittings[0].evening.opponents),
    }


def review(desk: Desk, request: ApiRequest, send: Callable[[Json], None]) -> None:
    """The quick review, or with `deep` one that plays the doubtful decisions out."""
    seat: str | None = None
    opponents = request.opponents(desk.rivals)
    if request.has("game"):
        # Luck is reckoned from every hand, which may be done only once a deal is over.
        sittings = [each for each in _sittings(desk, request) if each.table.over]
        if not sittings:
            raise dg.InputError(_("a deal is reviewed once it is over"))
        records = [_named(each, each.table.record()) for each in sittings]
        seat, opponents = sittings[0].evening.names[0], sittings[0].evening.opponents
    else:
        records = request.records(request.rules(desk.rules))
    quick, lang = not request.flag("deep"), current_language()
    found = dg.review(
        records, seat=seat, quick=quick, opponents=opponents, lang=lang, threads=desk.threads
    )
    blocks = found.blocks()
    verdict = [each.text for each in blocks if isinstance(each, Lead)][-1]
    send({"verdict": verdict, "blocks": blocks_json(blocks), "page": found.to_html()})


def _sittings(desk: Desk, request: ApiRequest) -> list[Sitting]:
    """The deal that is named, or else the whole evening."""
    last = sitting_of(desk, request)
    earlier = () if request.has("deal") else range(1, last.deal)
    return [*(Sitting(last.evening, deal) for deal in earlier), last]


def _named(sitting: Sitting, told: DealRecord) -> DealRecord:
    names = sitting.evening.by_seat(sitting.evening.names, sitting.deal)
    return dg.read_records(told.to_dict() | {"players": names}, sitting.evening.rules)[0]
