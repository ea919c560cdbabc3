"""The examples of the README and the manual run, and print what they show.

`make docs` (pytest's `--refresh-docs`) rewrites the outputs shown instead of comparing them.
"""

import re
import shlex
import shutil

import manual
import matplotlib.pyplot as plt
import pytest
from typer.main import get_command

from dragulji._cli.app import app

each_page = pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)


def printed_by(cli, example):
    program, *arguments = shlex.split(example.command, comments=True)
    assert program == "dragulji", f"only dragulji runs in a console block: {example.command}"
    outcome = cli(*arguments)
    # Whether it fails is the author's choice, so a refresh never records a new error as output.
    refused = any(line.startswith("Error:") for line in example.shown)
    assert outcome.status == (2 if refused else 0), f"{example.command}\n{outcome.err}"
    return manual.lines_of(outcome.err if refused else outcome.out)


@each_page
def test_examples_print_what_is_shown(page, cli, tmp_path, monkeypatch, request):
    shutil.copytree(manual.ROOT / "docs" / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    request.addfinalizer(lambda: plt.close("all"))
    text = page.read_text(encoding="utf-8")
    names, stale = {"__name__": "example"}, []
    for block in manual.blocks(text):
        if block.language == "python":
            # The blank lines make a traceback name the line of the page.
            exec(compile("\n" * (block.line - 1) + block.body, str(page), "exec"), names)
        elif block.language == "console":
            assert block.body.startswith("$ "), f"line {block.line}: no command"
            for example in manual.examples(block):
                printed = printed_by(cli, example)
                if not manual.matches(example.shown, printed):
                    stale.append((example, manual.refreshed(example.shown, printed)))
    for example, lines in reversed(stale):
        if not request.config.getoption("refresh_docs"):
            assert example.shown == lines, f"`make docs` updates the output of: {example.command}"
            pytest.fail(f"{example.command} prints fewer lines than are shown")
        start, end = example.span
        text = text[:start] + "".join(f"{line}\n" for line in lines) + text[end:]
        page.write_text(text, encoding="utf-8")


def unknown_names(script):
    """The subcommands, flags and make targets in shell text that do not exist."""
    root = get_command(app)
    makefile = (manual.ROOT / "Makefile").read_text(encoding="utf-8")
    targets = re.findall(r"^([\w-]+):", makefile, re.MULTILINE)
    for line in script.replace("\\\n", " ").splitlines():
        program = command = None
        for word in shlex.split(line, comments=True):
            if word in ("&&", "||", "|", ">"):
                program = None
            elif program is None:
                program, command = word.rpartition("/")[2], root
            elif program.startswith("python") and word == "dragulji":
                program = word
            elif program == "make" and re.fullmatch(r"\w[\w-]*", word) and word not in targets:
                yield word
            elif program == "dragulji" and word.startswith("--"):
                flags = [
                    flag for each in command.params for flag in each.opts + each.secondary_opts
                ]
                if word.partition("=")[0] not in [*flags, "--help"]:
                    yield word
            elif program == "dragulji" and command is root and not word.startswith("-"):
                if word not in root.commands:
                    yield word
                    break
                command = root.commands[word]


@each_page
def test_shell_blocks_name_real_commands(page):
    for block in manual.blocks(page.read_text(encoding="utf-8")):
        if block.language == "sh":
            assert list(unknown_names(block.body)) == []


@each_page
def test_relative_links_resolve(page):
    assert manual.broken_links(page.read_text(encoding="utf-8"), page) == []


def test_broken_links_are_noticed():
    text = "[a](rules.md#house-rules) [b](rules.md#no-such) ![c](no-such.png) [d](https://a.test)"
    page = manual.ROOT / "docs" / "hand.md"
    assert manual.broken_links(text, page) == ["rules.md#no-such", "no-such.png"]


def test_wrong_shell_names_are_noticed():
    script = (
        "make test FLAGS=x && make tset  # make believe\n"
        ".venv/bin/dragulji odds --draws 3 --drawz 3\n"
        "python -m dragulji simulat --deals 3\n"
    )
    assert list(unknown_names(script)) == ["tset", "--drawz", "simulat"]


def test_an_elision_stands_for_any_lines_and_survives_a_refresh():
    shown = ["edge 1.0", "...", "gems 0.5", "...", "seed 0"]
    assert manual.matches(shown, ["edge 1.0", "a", "b", "gems 0.5", "seed 0"])
    printed = ["edge 1.2", "a", "gems 0.6", "fees 0.1", "b", "seed 0"]
    assert not manual.matches(shown, printed)
    assert manual.refreshed(shown, printed) == ["edge 1.2", "...", "gems 0.6", "...", "seed 0"]
    assert not manual.matches(["edge 1.2"], printed)
