"""The committed tree, installed outside the checkout."""

import doctest
import json
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
import support
from support import ROOT, SAMPLE, fetch, run, serving

OFFLINE = ["--no-deps", "--no-build-isolation"]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments], check=True)


def repository(folder):
    """HEAD's files in a new repository: pip's partial clone of a shallow one never ends."""
    folder.mkdir()
    archive = subprocess.run(["git", "archive", "HEAD"], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "x"], cwd=folder, input=archive, check=True)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for command in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--no-verify", "--message", "Copy"]):
        subprocess.run([*git, *command], cwd=folder, check=True)
    return folder


def follow_the_tutorial(shared, folder):
    """Each command must print what the page shows, where ... stands for anything."""
    (folder / "UD_English-EWT/not-to-release").mkdir(parents=True)
    shutil.copytree(
        shared / "data/ud-english-ewt",
        folder / "UD_English-EWT/not-to-release/sources",
        ignore=shutil.ignore_patterns("LICENSE.txt"),
    )
    sessions = "".join(re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.DOTALL))
    steps = [step.split("\n", 1) for step in sessions.split("$ lightverb ")[1:]]
    assert len(steps) > 5
    for command, shown in steps:
        words = [support.COMMAND, *shlex.split(command), "--warehouse", "tutorial"]
        printed = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True).stdout
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
    assert (folder / "take-care.pdf").read_bytes().startswith(b"%PDF")


def install(wanted, folder):
    """Gives the new environment's site-packages."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    # The dependencies are borrowed. A path in a .pth file brings in no editable install.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip("--python", folder / "bin/python", "install", *OFFLINE, "--ignore-installed", "--no-compile", wanted)
    return packages


def contents(packages):
    """Of the package's files, and of those that name its commands and dependencies."""
    files = [*packages.glob("lightverb/**/*"), *packages.glob("*/entry_points.txt"), *packages.glob("*/METADATA")]
    return {path.relative_to(packages): path.read_bytes() for path in files if path.is_file()}


def test_a_copy_installed_from_a_wheel_or_git_serves_and_follows_the_tutorial(tmp_path, monkeypatch, request):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    monkeypatch.chdir(tmp_path)
    from_git = install(f"git+{repository(tmp_path / 'clone').as_uri()}", tmp_path / "other")
    pip("wheel", *OFFLINE, "./clone")
    packages = install(next(tmp_path.glob("*.whl")), tmp_path / "env")
    assert contents(packages) == contents(from_git)

    assert {path.name.split("-")[0] for path in packages.iterdir()} == {"lightverb", "borrowed.pth"}
    listed = subprocess.run(
        ["git", "ls-tree", "-r", "--name-only", "HEAD"], cwd=ROOT, capture_output=True, text=True
    ).stdout
    folders = ("analysis/", "api/", "cli/", "ingest/", "server/", "sql/", "warehouse/")
    assert [
        name for name in listed.split() if name.startswith(folders) and not (packages / "lightverb" / name).exists()
    ] == []

    monkeypatch.setattr(support, "COMMAND", str(tmp_path / "env/bin/lightverb"))
    run("ingest", SAMPLE, "--corpus", "s", warehouse="w")
    best = "FROM verb_noun_measures WHERE verb = 'take' ORDER BY figness DESC LIMIT 5"
    assert len(json.loads(run("sql", best, "--format", "json", warehouse="w").stdout)) == 5
    with serving("w", tmp_path / "log", "--workers", 1) as address:
        _, answer = fetch(f"{address}/v1/corpora/s/projections?scale=duration&item=give_VERB+call_NOUN&item=call_VERB")
    assert [row["status"] for row in answer["rows"]] == ["ok", "ok"]
    follow_the_tutorial(request.getfixturevalue("shared"), tmp_path)
