"""Reading the README and the manual: their fenced blocks, shown commands and links."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from places import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
ELISION = "..."

_FENCE = re.compile(r"^```(?P<language>\w*)\n(?P<body>.*?)^```$", re.MULTILINE | re.DOTALL)
_EXAMPLE = re.compile(r"^\$ (?P<command>(?:.*\\\n)*.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)


@dataclass
class Block:
    language: str
    body: str
    start: int  # of the body, in the page's text
    line: int


@dataclass
class Example:
    command: str
    shown: list[str]
    span: tuple[int, int]  # of the shown output, in the page's text


def blocks(text):
    for found in _FENCE.finditer(text):
        start = found.start("body")
        yield Block(found["language"], found["body"], start, text.count("\n", 0, start) + 1)


def examples(block):
    for found in _EXAMPLE.finditer(block.body):
        start, end = (block.start + at for at in found.span("shown"))
        shown = lines_of(found["shown"])
        end -= max(0, len(found["shown"].splitlines()) - len(shown))  # blank lines that follow
        yield Example(found["command"].replace("\\\n", " "), shown, (start, end))


def lines_of(output):
    return [line.rstrip() for line in output.rstrip().splitlines()]


def matches(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == ELISION else re.escape(line) + "\n" for line in shown
    )
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in printed)) is not None


def refreshed(shown, printed):
    """The printed lines, elided as the shown ones are: each stretch keeps its length."""
    gaps = [at for at, line in enumerate(shown) if line.strip() == ELISION]
    if not gaps:
        return printed
    kept, rest = printed[: gaps[0]], printed[gaps[0] :]
    for gap, end in zip(gaps, [*gaps[1:], len(shown)], strict=True):
        stretch = shown[gap + 1 : end]
        last_start = max(0, len(rest) - len(stretch))
        starts = [last_start] if end == len(shown) else range(last_start + 1)
        start = max(starts, key=lambda at: _likeness(stretch, rest[at : at + len(stretch)]))
        kept += [shown[gap], *rest[start : start + len(stretch)]]
        rest = rest[start + len(stretch) :]
    return kept


def _likeness(old, new):
    return SequenceMatcher(None, "\n".join(old), "\n".join(new), autojunk=False).ratio()


def broken_links(text, page):
    """The relative links in `text`, a part of `page`, that lead to no file or no heading."""
    broken = []
    for link in _links(text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in _anchors(target.read_text("utf-8"))):
            broken.append(link)
    return broken


def _links(text):
    prose = re.sub(r"`[^`\n]*`", "", _FENCE.sub("", text))
    targets = re.findall(r"\]\(([^)\s]+)[^)]*\)", prose) + re.findall(r'src="([^"]+)"', prose)
    return [target for target in targets if not re.match(r"\w+:", target)]


def _anchors(text):
    headings = re.findall(r"^#+ (.*)", _FENCE.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
