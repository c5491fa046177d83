import csv
import io
import json
import subprocess
import sys

import pytest
from support import COMMANDS, SAMPLE, conllu, ingest, invoke, query, run, write

from lightverb.cli.written_help import written_help


def test_commas_divide_a_list_of_words_but_no_condition(sample, client):
    words = ["--basic-verbs", "take, give", "--basic-verbs", "have", "--where", "genre~.{1,99}", "--format", "json"]
    printed = json.loads(invoke("measures", "--corpus", "sample", *words, warehouse=sample.root).stdout)
    route = "measures?basic_verbs=take&basic_verbs=give&basic_verbs=have&where=genre~.{1,99}"
    assert printed and printed == client.get(f"/v1/corpora/sample/{route}").json["rows"]


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_every_option_has_its_help(command):
    context = COMMANDS[command].make_context(command, [], resilient_parsing=True)
    assert [option.name for option in context.command.params if not option.help] == []


def test_an_option_shows_and_takes_its_models_default(sample):
    assert "How many neighbours. [default: 10]" in invoke("neighbours", "--help").stdout
    printed = invoke("neighbours", "walk", "--corpus", "sample", "--format", "json", warehouse=sample.root).stdout
    assert len(json.loads(printed)) == 10


def test_files_of_pairs_and_items(sample, tmp_path):
    pairs = write(tmp_path / "pairs.csv", "My pairs\n\nVerb;Noun\nhave _VERB;Chat\n\nzzz;walk\n")
    printed = invoke("measures", "--corpus", "sample", "--file", pairs, "--format", "csv", warehouse=sample.root).stdout
    assert [(row["verb"], row["status"]) for row in csv.DictReader(io.StringIO(printed))] == [
        ("have", "ok"),
        ("zzz", "unknown_verb"),
    ]
    items = write(tmp_path / "items.csv", "Item\nzzz\ntake a walk_NOUN\n")
    printed = invoke(
        "projections", "--corpus", "sample", "--file", items, "--format", "json", warehouse=sample.root
    ).stdout
    assert [row["status"] for row in json.loads(printed)] == ["unknown_word", "ok"]


def test_a_table_is_aligned_whole_and_harmless(tmp_path):
    ingest(tmp_path, write(tmp_path / "a.conllu", conllu(f"\x1b[2J {'x' * 200}")))
    lines = invoke(
        "sql", "SELECT position / 3 AS third, form FROM tokens ORDER BY position", warehouse=tmp_path
    ).stdout.splitlines()
    assert [lines[0], *lines[2:]] == ["   third  form", "0.333333  \\x1b[2J", f"0.666667  {'x' * 200}"]
    assert json.loads(invoke("sql", "FROM tokens LIMIT 0", "--format", "json", warehouse=tmp_path).stdout) == []


def test_a_warehouses_life(tmp_path):
    done = invoke(
        "ingest",
        SAMPLE,
        "--corpus",
        "s",
        "--where",
        "document=nothing",
        "--where",
        f"document={first_document()}",
        warehouse=tmp_path,
    )
    assert done.stdout == "" and "s: 1 document," in done.stderr
    assert "Nothing changed" in invoke("sync", warehouse=tmp_path).stderr
    invoke("snapshots", "pin", "paper", warehouse=tmp_path)
    invoke("drop", "s", warehouse=tmp_path)
    assert json.loads(invoke("corpora", "--format", "json", warehouse=tmp_path).stdout) == []
    assert "Deleted 0 snapshots" in invoke("snapshots", "collect", "--keep-days", 0, warehouse=tmp_path).stderr
    assert "The corpus s " in invoke("cite", "--snapshot", "paper", warehouse=tmp_path).stdout
    invoke("snapshots", "rollback", warehouse=tmp_path)
    invoke("snapshots", "unpin", "paper", warehouse=tmp_path)
    assert "Deleted 1 snapshots" in invoke("snapshots", "collect", "--keep-days", 0, warehouse=tmp_path).stderr
    assert "Whole snapshots: 1" in invoke("snapshots", "verify", warehouse=tmp_path).stderr
    assert [row["command"] for row in json.loads(invoke("runs", "--format", "json", warehouse=tmp_path).stdout)] == [
        "drop",
        "sync",
        "ingest",
    ]
    invoke("views", tmp_path / "mine.duckdb", warehouse=tmp_path)
    assert (tmp_path / "mine.duckdb").exists()


def first_document():
    return next(line for line in SAMPLE.read_text().splitlines() if line.startswith("# newdoc")).split(" = ")[1]


def test_an_error_is_one_message_and_exit_code_1(tmp_path):
    done = run("sql", "FROM corpora", warehouse=tmp_path / "mistyped", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: There is no warehouse at") and "Traceback" not in done.stderr


def test_help_imports_no_heavy_library():
    code = (
        "import sys, lightverb.cli.app; lightverb.cli.app.make_app(); "
        "print(*{'duckdb', 'polars', 'numpy', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_a_tag_set_named_by_a_bare_file_name_is_found_from_another_folder(tmp_path):
    write(tmp_path / "here/mine", 'extends = "penn"\n[tags]\nZZ = "NOUN"\n')
    write(tmp_path / "here/a.txt", "She_PRP took_VBD a_DT walk_ZZ\n")
    options = ("--corpus", "c", "--tagset", "mine", "--input-format", "tagged")
    run("ingest", "a.txt", *options, warehouse=tmp_path / "w", cwd=tmp_path / "here")
    write(tmp_path / "here/a.txt", "She_PRP took_VBD a_DT nap_ZZ\n")
    run("sync", warehouse=tmp_path / "w", cwd=tmp_path)
    assert query(tmp_path / "w", "SELECT form FROM tokens WHERE pos = 'NOUN'") == [("nap",)]


def test_the_written_help_is_what_the_command_would_make(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    made = invoke("vectors", "show", "--help").stdout.split()
    assert written_help("lightverb vectors show").split()[2:] == made[2:]
    assert written_help("lightverb vectors") is None
    monkeypatch.setenv("COLUMNS", "60")
    assert written_help("lightverb vectors show") is None
