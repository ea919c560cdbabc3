"""What is built from the tree, and a checkout that has no links."""

import os
import shutil
import sysconfig
import tarfile
import zipfile

import pytest
from places import ROOT
from processes import output_of
from study_server import command

LINKS = ("sim", "analysis")
NO_PATH = {"PYTHONPATH": ""}


def checkout(folder, links):
    litter = shutil.ignore_patterns("__pycache__", ".*", *(f"*.{end}" for end in ("orig", "swp")))
    for name in (*LINKS, "dragulji", "tests", "benchmarks"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=litter)
    for name in ("pyproject.toml", "MANIFEST.in", "README.md"):
        shutil.copy(ROOT / name, folder)
    for name in () if links else LINKS:
        (folder / "dragulji" / name).unlink()
        (folder / "dragulji" / name).write_text(f"../{name}")  # as git leaves it
    return folder


def sources_in(folder):
    """Every file of the three packages, and none twice: the walk follows no link."""
    found = [
        os.path.relpath(os.path.join(at, name), folder).replace(os.sep, "/")
        for top in (*LINKS, "dragulji")
        for at, _, names in os.walk(folder / top)
        for name in names
    ]
    return sorted(set(found) - {f"dragulji/{name}" for name in LINKS})


def built(kind, folder):
    script = f"from setuptools import build_meta\nprint(build_meta.build_{kind}('dist'))"
    return folder / "dist" / output_of("-c", script, cwd=folder, env=NO_PATH).splitlines()[-1]


@pytest.mark.parametrize("links", [True, False], ids=["links", "no links"])
def test_a_wheel_and_an_sdist_hold_each_source_once_and_nothing_else(tmp_path, links):
    sources = sources_in(checkout(tmp_path, links))
    assert {"analysis/text/locale/sr.po", "analysis/policies/data/strong.toml"} < set(sources)
    with tarfile.open(built("sdist", tmp_path)) as sdist:
        names = [each.name.partition("/")[2] for each in sdist if not each.isdir()]
    assert sorted(name for name in names if "/" in name and ".egg-info" not in name) == sources
    with zipfile.ZipFile(built("wheel", tmp_path)) as wheel:
        names = [name for name in wheel.namelist() if ".dist-info/" not in name]
    assert sorted(names) == sorted(f"dragulji/{name.removeprefix('dragulji/')}" for name in sources)


def test_a_checkout_without_links_runs_its_own_code(tmp_path):
    # With -S no install is seen, though the libraries are.
    libraries = {"PYTHONPATH": sysconfig.get_path("purelib")}
    checkout(tmp_path, links=False)
    where = (
        "import dragulji.analysis.policies as p, dragulji.sim as s; print(p.__file__, s.__file__)"
    )
    for flags, env in ((["-S"], libraries), ([], NO_PATH)):
        assert "pass_fee" in output_of(*flags, "-m", "dragulji", "rules", cwd=tmp_path, env=env)
        assert output_of(*flags, "-c", where, cwd=tmp_path, env=env).count(str(tmp_path)) == 2


def test_the_study_table_works_from_an_installed_wheel(tmp_path):
    site, wheel = tmp_path / "site", built("wheel", checkout(tmp_path / "tree", links=True))
    flags = "--no-deps", "--no-index", "--no-compile", "--quiet", "--target", site
    output_of("-m", "pip", "install", *flags, wheel, env=NO_PATH)
    shutil.rmtree(tmp_path / "tree")
    # The clone's kernels are for the same sources, and save the wheel from compiling them again.
    for kernel in (ROOT / "sim").glob("*/__pycache__/*.kernel"):
        copy = site / "dragulji" / kernel.relative_to(ROOT)
        copy.parent.mkdir(exist_ok=True)
        copy.symlink_to(kernel)
    # With -S the clone's own install is not seen, though the libraries are.
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    static = ROOT / "dragulji" / "_study" / "static"
    with command(tmp_path, start=("-S", "-m", "dragulji"), cwd=tmp_path, env=env) as client:
        for path in filter(os.path.isfile, static.rglob("*")):
            served = client.ask("GET", f"/{path.relative_to(static).as_posix()}")
            assert served.text == path.read_bytes().decode()
        assert client.get("setup?lang=sr")["locale"] == "sr-Latn"
        assert client.post("cards", open="7 karo")["gems"] == ["7C", "7S"]
        assert client.move(client.post("games", opponents=["racer"] * 2), "pass")["result"][
            "players"
        ]
