"""A record's text as bare lines, without comments, bullets, smileys or a chat's times."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from dragulji.analysis.records.limits import MAX_LINE, MAX_LINES
from dragulji.analysis.records.text_form.seating import QUOTED
from dragulji.analysis.text.messages import _
from dragulji.sim.base.errors import InputError

LINE_BREAK = re.compile("\r{0,2}\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")

# A date's slashes start no comment, and nor does the # of "deal #3".
_BEFORE_COMMENT = re.compile(
    rf"(?:(?i:\W*(?:deal|game|round|deljenje|partija|krug) *#(?=[0-9]))|{QUOTED}|[^#/]|/(?!/))*"
)
# Version 1 had no line for the rules, so the study app wrote them in this comment.
_RULES_COMMENT = re.compile(r"\W*# *(?:house rules|ku[cć]na pravila) *: *(\{.*\})\s*", re.I)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_BLANK = re.compile(r"[-–—=_*~.\s]*|```\w*")
_BULLET = re.compile(
    r"^(?:(?:[-*+>–—] |[•◦▪▫‣⁃·●○■□►▶→☐☑✓✔]\ufe0f? ?|-(?=[^\W\d])|\[[ xX]?\] |@))+"
)
_PICTURE_BULLET = re.compile(
    "^[\U0001f300-\U0001f5ff\U0001f680-\U0001f6ff]\ufe0f? (?=[^\\W\\d]{3})"
)
_KEYCAP = re.compile("\ufe0f?\u20e3")
_BOLD_START = re.compile(r"^(\*{1,2}|_)([^\W\d][^*_]*)\1(?!\w)")
_RULED = re.compile(r"^[-–—=*]{2,} ?(.*?) ?[-–—=*]{2,}$")
_EXPORTED = re.compile(r'[0-9./-]{6,11},[0-9:]{4,8},"?([^",]*)"?,"?\+?[0-9]*"?,"?(.*?)"?')
# Faces and cheers only: another picture, such as a star or a clown, might stand for a card.
_SMILEY = re.compile(
    rf"({QUOTED})|(?<!\S)[:;]-?[()DP]+(?!\S)|(?:[\U0001f600-\U0001f64f\U0001f910-\U0001f920"
    "\U0001f922-\U0001f92f\U0001f970-\U0001f97a\U0001f937👍👎👏👌💪🔥🎉🍀🍺🍻☺☹]"
    "[\U0001f3fb-\U0001f3ff\ufe0f\u200d♀♂]*)"
)
_CLOCK = r"[0-9]{1,2}[:.][0-9]{2}(?:[:.][0-9]{2})?(?: ?[ap]\.?m\.?)?"
_DATE = r"[0-9]{1,4}[./-] ?[0-9]{1,2}[./-] ?[0-9]{1,4}\.?"
_IN_BRACKETS = rf"[\[(][^\])]{{0,40}}?{_CLOCK}[^\])]{{0,30}}[\])]"
# "1:10" alone is seat 1 and a ten.
_BARE = (
    rf"{_DATE},? (?:at |u )?{_CLOCK}|(?![0-9][:.]10 (?![ap]m\b))(?=[0-9]+:){_CLOCK}(?:,? {_DATE})?"
)
_SENDER = r"(?P<sender>[^:\[\]]{1,40}?)"
_STAMPED = re.compile(
    rf"(?:{_IN_BRACKETS}|(?:{_BARE})(?= |$)) ?(?:[-–—|] )?(?:{_SENDER}:(?: |$))?", re.I
)
# Some chats put the sender and the time on a line of their own, above the message.
_SENDER_ALONE = re.compile(
    rf"{_SENDER}(?:,? {_IN_BRACKETS}|(?: [-–—]|,)? "
    rf"(?:(?:today|yesterday|danas|juče) (?:at |u )?)?(?:{_BARE})):?",
    re.I,
)
_CHAT_NOTE = re.compile(
    r"<(?:this message was edited|media omitted)>|\(edited\)|^(?:this message was deleted"
    r"|you deleted this message|messages and calls are end-to-end encrypted.*)\.?$",
    re.I,
)


class Line(NamedTuple):
    number: int
    text: str
    sender: str = ""  # in a chat
    is_comment: bool = False  # the one that states the rules of version 1

    def refusal(self, problem: object) -> InputError:
        shown = repr(self.text if len(self.text) <= 60 else f"{self.text[:59]}…")
        return InputError(
            _("line {number}, {line}: {problem}", number=self.number, line=shown, problem=problem)
        )


def bare_lines(text: str) -> Iterator[Line]:
    typed_lines = LINE_BREAK.split(text, maxsplit=MAX_LINES)
    if len(typed_lines) > MAX_LINES and typed_lines[-1]:
        raise InputError(_("a record may have {most:,} lines at most", most=MAX_LINES))
    sender = ""
    for number, typed in enumerate(typed_lines, 1):
        if rules := _RULES_COMMENT.fullmatch(unicodedata.normalize("NFC", typed[:MAX_LINE])):
            yield Line(number, f"rules {rules[1]}", is_comment=True)
            continue
        content = _BEFORE_COMMENT.match(typed[: MAX_LINE + 1])
        assert content is not None
        words = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", content[0])).split())
        if len(content[0]) > MAX_LINE:
            too_long = _("a line may have {most:,} characters at most", most=MAX_LINE)
            raise Line(number, words).refusal(too_long)
        if row := _EXPORTED.fullmatch(words):  # by Viber
            sender, words = row.groups()
        elif stamp := _STAMPED.match(words) or _SENDER_ALONE.fullmatch(words):
            sender, words = stamp["sender"] or "", words[stamp.end() :]
        words = _SMILEY.sub(lambda found: found[1] or " ", _CHAT_NOTE.sub("", words))
        words = _RULED.sub(r"\1", _KEYCAP.sub(".", " ".join(words.split())))
        words = _BOLD_START.sub(r"\2", _BULLET.sub("", _PICTURE_BULLET.sub("", words)))
        if not _BLANK.fullmatch(words):
            yield Line(number, words, sender)
