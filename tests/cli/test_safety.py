"""No command drops an option or overwrites a file in silence."""

from importlib import import_module

import pytest
from support import COMMANDS, invoke, write
from typer.testing import CliRunner

from lightverb.cli.app import make_app
from lightverb.warehouse.errors import LightverbError

RATINGS = "verb,noun,rating\ntake,walk,4\ngive,call,4\nmake,walk,1\ntake,call,2\n"
BUCKETS = ["--like", "walk", "--space", "verb", "--fair-score", 0.001, "--good-score", 0.01]
CORPUS = ["--corpus", "sample"]


def options_of(command):
    return COMMANDS[command].make_context(command, [], resilient_parsing=True).command.params


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_an_option_given_twice_is_a_list_or_an_error(command):
    for option in options_of(command):
        if option.param_type_name == "option" and not option.multiple and not option.is_flag:
            result = CliRunner().invoke(make_app(), [*command.split()[1:], option.opts[0], "a", option.opts[0], "b"])
            assert result.exit_code == 2 and "once" in result.stderr, option.opts
            break


@pytest.mark.parametrize(
    ("words", "file"),
    [
        (["lexicon", *CORPUS, "--output", "mine.csv"], "mine.csv"),
        (["concordance", "walk", "--all", *CORPUS, "--output", "mine.xlsx"], "mine.xlsx"),
        (["productivity", *CORPUS, *BUCKETS, "--plot", "mine.svg"], "mine.svg"),
        (["productivity", *CORPUS, *BUCKETS, "--plots", "out"], "out/productivity.svg"),
        (["breakdown", "walk", "--by", "genre", *CORPUS, "--plot", "mine.pdf"], "mine.pdf"),
        (["profile", "--verb", "take", *CORPUS, "--output", "mine.tex"], "mine.tex"),
        (["vectors", "export", "mine.txt", *CORPUS], "mine.txt"),
        (["views", "mine.duckdb"], "mine.duckdb"),
    ],
)
def test_a_file_that_exists_is_kept_without_force(sample, tmp_path, monkeypatch, words, file):
    monkeypatch.chdir(tmp_path)
    mine = write(tmp_path / file, "edited by hand")
    with pytest.raises(LightverbError, match="--force"):
        invoke(*words, warehouse=sample.root)
    assert mine.read_text() == "edited by hand"
    invoke(*words, "--force", warehouse=sample.root)
    assert mine.stat().st_size > 100


def test_every_command_that_writes_has_force():
    for command in COMMANDS:
        flags = {flag for option in options_of(command) for flag in option.opts}
        assert "--force" in flags or not flags & {"--output", "--plot", "--plots"}, command


@pytest.mark.parametrize(
    ("trainer", "words", "file"),
    [
        ("detectors", ["data", "--output", "."], "fa.lvc"),
        ("taggers", ["--perdt", "data", "--output", "."], "fa.tagger"),
        ("encoder_head", ["data", "--output", "mine.xz"], "mine.xz"),
    ],
)
def test_a_shipped_model_is_not_trained_over_a_file(tmp_path, monkeypatch, capsys, trainer, words, file):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [trainer, *words])
    write(tmp_path / file, "mine")
    with pytest.raises(SystemExit):
        import_module(f"lightverb.ingest.training.{trainer}").main()
    assert f"{file} exists" in capsys.readouterr().err
