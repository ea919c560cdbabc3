import os
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from filelock import FileLock

import dragulji as dg
from dragulji import InputError
from dragulji.analysis.display import plot_style
from dragulji.analysis.files.safe_files import check_new, csv_bytes, remove_lock, write_new
from dragulji.analysis.files.text_files import MAX_FILE_BYTES, read_text
from dragulji.analysis.text.messages import speaking

LATIN, CYRILLIC = "Đorđe;Čeda;7D\n", "Ђорђе;Чеда;7D\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((LATIN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1250")),
        *((CYRILLIC, name) for name in ("utf-16-le", "utf-32", "cp1251")),
    ],
)
def test_encodings_are_recognised(tmp_path, text, encoding):
    (tmp_path / "f").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "f", "sheet") == text


def test_unreadable_files_are_named(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * (MAX_FILE_BYTES + 1))
    (tmp_path / "picture").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    causes = {"big": "5 MB", "picture": "not text", "gone": "does not exist", "": "folder"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name} .*{cause}"):
            read_text(tmp_path / name, "sheet")


@pytest.mark.parametrize("has_links", [True, False])
def test_a_new_file_is_written_once(tmp_path, monkeypatch, has_links):
    def refuse(*_):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    file = tmp_path / "new" / "f"
    check_new(file)
    assert not file.parent.exists()
    write_new(file, b"first")
    with pytest.raises(InputError, match="already exists"):
        write_new(file, b"second")
    with pytest.raises(InputError, match="is not a folder"):
        check_new(file / "below")
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"first"]


def test_a_failed_write_leaves_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        write_new(tmp_path / "f", b"data")
    assert not list(tmp_path.iterdir())


def test_text_stays_text_in_a_spreadsheet():
    frame = pd.DataFrame({"player": ["=1+1", "Ana"], "@x": [-4, 4]}).set_index("player")
    assert csv_bytes(frame).decode("utf-8-sig") == "player,'@x\n'=1+1,-4\nAna,4\n"


def test_serbian_csv_opens_in_a_serbian_spreadsheet():
    with speaking("sr"):
        written = csv_bytes(pd.DataFrame({"igrač": ["Đorđe 1.5"], "žetoni": [-1.5]}))
    assert written == "\ufeffigrač;žetoni\nĐorđe 1.5;-1,5\n".encode()


@pytest.mark.parametrize("lang", ["en", "sr"])
def test_names_come_back_from_csv_as_they_went_in(cli, tmp_path, lang):
    names, first, second = ["-Bora", "=Ana", "+Ceca"], tmp_path / "a.csv", tmp_path / "b.csv"
    rows = [f"1,{name},{chips}" for name, chips in zip(names, (3, -1, -2), strict=True)]
    first.write_text("\n".join(["deal,player,chips", *rows]))
    assert cli("settle", first, "--csv", second, "--lang", lang).status == 0
    assert "'-Bora" in second.read_text("utf-8")
    assert sorted(dg.settle(second).deals["player"]) == sorted(names)


def test_a_lock_is_removed_where_an_open_file_cannot_be(tmp_path, monkeypatch):
    lock, unlink = FileLock(tmp_path / "lock"), Path.unlink

    def as_on_windows(path, missing_ok=False):
        if lock.is_locked:
            raise PermissionError
        unlink(path, missing_ok)

    lock.acquire()
    monkeypatch.setattr(Path, "unlink", as_on_windows)
    remove_lock(lock)
    assert not lock.is_locked and not list(tmp_path.iterdir())


def test_plots_leave_global_settings_alone(tmp_path):
    plot_style.get_axes().figure.clear()
    before = dict(matplotlib.rcParams)
    ax = plot_style.get_axes()
    assert plot_style.get_axes(ax) is ax
    plot_style.label_axes(ax, r"$\nonsense$", "x", "y")
    with pytest.raises(InputError, match="must end in"):
        plot_style.save_figure(ax.figure, tmp_path / "plot.docx")
    plot_style.save_figure(ax.figure, tmp_path / "plot.PNG")
    assert (tmp_path / "plot.PNG").read_bytes().startswith(b"\x89PNG")
    assert dict(matplotlib.rcParams) == before
