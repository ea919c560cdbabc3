"""A report replaces the last one whole, and touches nothing else."""

import json
import os
import subprocess
import sys

import pytest

from dragulji import InputError
from dragulji.analysis.report.folder import LEDGER, LOCK
from dragulji.analysis.report.forms import MARKDOWN
from dragulji.analysis.report.report import folder_for

FIRST = {"tables/2-keep-a.csv": b"a\n", "plots/2-keep-b.png": b"b", "README.md": b"first\n"}
SECOND = {"tables/2-keep-a.csv": b"A\n", "cards/2-keep-c.html": b"c", "README.md": b"second\n"}


def folder_at(path):
    return folder_for(path, MARKDOWN, ["en", "sr"])


def write(path, files):
    folder = folder_at(path)
    with folder.claimed():
        folder.replace_with(files)


def contents(folder, ledger=False):
    files = (p for p in folder.rglob("*") if p.is_file() and p.name != LOCK)
    files = (p for p in files if ledger or p.name != LEDGER)
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in files}


@pytest.fixture
def out(tmp_path):
    write(tmp_path / "out", FIRST)
    return tmp_path / "out"


def test_a_new_report_takes_the_place_of_the_old_and_leaves_other_files(out):
    mine = {"notes.txt": b"mine", "plots/mine.png": b"mine"}
    for name, data in mine.items():
        (out / name).write_bytes(data)
    write(out, SECOND)
    assert contents(out) == SECOND | mine


@pytest.mark.parametrize("name", ["README.md", "plots/2-keep-b.png", "tables/3-chips-new.csv"])
def test_a_changed_or_foreign_file_in_the_way_is_refused(out, name):
    (out / name).write_text("mine")
    before = contents(out, ledger=True)
    with pytest.raises(InputError, match=f"{name} was not written by a report"):
        write(out, SECOND)
    assert contents(out, ledger=True) == before


def test_a_second_edition_is_ours_only_if_we_wrote_it(out):
    both = FIRST | {"sr/plots/2-keep-b.png": b"B", "sr/README.md": b"prvi\n"}
    write(out, both)
    assert contents(out) == both
    write(out, FIRST)
    assert contents(out) == FIRST
    (out / "sr" / "README.md").write_text("mine")
    with pytest.raises(InputError, match=r"README\.md was not written by a report"):
        write(out, both)


def test_line_endings_changed_by_git_are_still_ours(out):
    (out / "README.md").write_bytes(b"first\r\n")
    write(out, SECOND)
    assert contents(out) == SECOND


@pytest.mark.parametrize("name", ["README.md", "tables"])
def test_a_link_is_not_ours(out, tmp_path, name):
    (out / name).rename(tmp_path / "elsewhere")
    (out / name).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="was not written by a report"):
        write(out, SECOND)


def test_the_ledger_cannot_claim_a_file_that_no_report_writes(out):
    ledger = json.loads((out / LEDGER).read_text())
    for name in ("../outside.md", "notes.txt"):
        (out / name).write_bytes(FIRST["README.md"])
        ledger["files"][name] = ledger["files"]["README.md"]
    (out / LEDGER).write_text(json.dumps(ledger))
    write(out, SECOND)
    assert (out / "../outside.md").exists() and (out / "notes.txt").exists()


@pytest.mark.parametrize("text", ["", "[]", '{"version": 2, "files": {}}'])
def test_a_damaged_ledger_is_refused(out, text):
    (out / LEDGER).write_text(text)
    with pytest.raises(InputError, match="damaged or from a later version"):
        write(out, SECOND)
    assert contents(out) == FIRST


def failing_at(step, failure, monkeypatch, for_good=False):
    real, calls = os.replace, []

    def replace(source, target):
        calls.append(target)
        if len(calls) == step or (for_good and len(calls) > step):
            raise failure
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


@pytest.mark.parametrize("step", range(1, len(SECOND) + 3))
@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failure_at_any_step_puts_the_old_report_back(out, monkeypatch, step, failure):
    before = contents(out, ledger=True)
    failing_at(step, failure, monkeypatch)
    with pytest.raises((KeyboardInterrupt, InputError)):
        write(out, SECOND)
    assert contents(out, ledger=True) == before
    assert {entry.name for entry in out.iterdir()} - {LOCK} == {
        LEDGER,
        "README.md",
        "plots",
        "tables",
    }


@pytest.mark.parametrize("step", range(1, len(FIRST) + 3))
def test_a_second_report_at_any_step_is_refused_and_harms_nothing(tmp_path, monkeypatch, step):
    real, calls = os.replace, []

    def replace(source, target):
        calls.append(target)
        if len(calls) == step:
            with pytest.raises(InputError, match="another report is being written"):
                write(tmp_path / "out", SECOND)
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    write(tmp_path / "out", FIRST)
    assert len(calls) >= step and contents(tmp_path / "out") == FIRST


def test_a_claim_holds_between_processes_and_dies_with_its_own(cli, out):
    script = "import sys, filelock; held = filelock.FileLock(sys.argv[1]); held.acquire(); "
    command = [sys.executable, "-c", script + "print(flush=True); input()", out / LOCK]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        outcome = cli("report", "--players", 2, "--deals", 1, "--markdown", "--out", out)
        other.kill()
    assert outcome.status == 2 and "another report is being written" in outcome.err
    assert contents(out) == FIRST
    write(out, SECOND)
    assert contents(out) == SECOND


def test_a_failed_first_report_leaves_no_folder(tmp_path, monkeypatch):
    failing_at(3, OSError(28, "No space left on device"), monkeypatch)
    with pytest.raises(InputError, match="No space"):
        write(tmp_path / "new" / "out", FIRST)
    assert not list(tmp_path.iterdir())


def test_a_swap_that_could_not_be_undone_is_finished_by_the_next_report(out, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(InputError):
        failing_at(3, OSError(5, "Input/output error"), patch, for_good=True)
        write(out, SECOND)
    assert contents(out) not in (FIRST, SECOND)
    write(out, SECOND)
    assert contents(out) == SECOND
