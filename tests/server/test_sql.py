import shutil
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from support import conllu, ingest, query, write

from lightverb.api.rendering import from_arrow
from lightverb.server.app import create_app
from lightverb.warehouse.errors import LightverbError, Unavailable
from lightverb.warehouse.files.checksums import sha256_of
from lightverb.warehouse.query.catalog import connect
from lightverb.warehouse.settings import ServerSettings
from lightverb.warehouse.store import Warehouse

HOSTILE = [
    "COPY (SELECT 1) TO '{own}'",
    "COPY (SELECT 1) TO '{own}' (USE_TMP_FILE false)",
    "WITH x AS (COPY (SELECT 1) TO '{own}' (USE_TMP_FILE false)) SELECT 1",
    "WITH x AS (COPY (SELECT 1) TO '{root}/new.csv') SELECT 1",
    "SELECT (WITH x AS (COPY (SELECT 1) TO '{own}' (USE_TMP_FILE false)) SELECT 1)",
    "DESCRIBE WITH x AS (COPY (SELECT 1) TO '{own}' (USE_TMP_FILE false)) SELECT 1",
    "SUMMARIZE WITH x AS (COPY (SELECT 1) TO '{own}' (USE_TMP_FILE false)) SELECT 1",
    "EXPLAIN ANALYZE COPY (SELECT 1) TO '{own}' (USE_TMP_FILE false)",
    "WITH x AS (DELETE FROM log.runs RETURNING *) FROM x, runs",
    "SELECT 1; COPY (SELECT 1) TO '{own}' (USE_TMP_FILE false)",
    "FROM query('WITH x AS (COPY (SELECT 1) TO ''{own}'' (USE_TMP_FILE false)) SELECT 1')",
    "FROM json_execute_serialized_sql(json_serialize_sql('FROM ''{other}'''))",
    "FROM query_table('{other}')",
    "FROM '{other}'",
    'FROM "{other}"',
    "FROM '{root}/data/*/*/*.parquet'",
    "FROM read_parquet('{other}')",
    "FROM main.READ_TEXT('{root}/state.json')",
    "SELECT (SELECT content FROM read_blob('{private}'))",
    "FROM tokens, LATERAL (FROM read_csv('{private}'))",
    "FROM figness_with(voices := (SELECT list(content) FROM read_text('{private}')))",
    "FROM parquet_metadata('{other}')",
    "FROM glob('{root}/**')",
    "FROM private.csv",
    "SUMMARIZE '{other}'",
    "DESCRIBE '{other}'",
    "FROM duckdb_settings()",
    "FROM pg_settings",
    "SUMMARIZE pg_catalog.PG_SETTINGS",
    "SHOW allowed_paths",
    "FROM (SHOW secret_directory)",
    "FROM enable_logging(storage := 'file', storage_path := '{root}/log')",
    "SELECT current_setting('allowed_paths')",
    "SELECT getenv('HOME')",
    "ATTACH '{root}/new.duckdb'",
    "EXPORT DATABASE '{root}/out'",
    "CREATE TABLE t AS SELECT 1",
    "DROP VIEW tokens",
    "SET enable_external_access = true",
    "PRAGMA profiling_output = '{own}'",
    "CALL checkpoint()",
    "LOAD httpfs",
    "CREATE PERSISTENT SECRET (TYPE http)",
    "SELECT 1\0; DROP VIEW tokens",
]


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scratch")
    for corpus in ("own", "other"):
        ingest(folder / "w", write(folder / f"{corpus}.conllu", conllu(f"{corpus}word/_/NOUN")), corpus)
    write(folder / "private.csv", "otherword\notherword\n")
    return folder


def test_hostile_sql_changes_no_file_and_reads_no_other(scratch, monkeypatch):
    monkeypatch.chdir(scratch)
    root = scratch / "w"
    places = {name: next(root.glob(f"data/*/{name}/stored_tokens*")) for name in ("own", "other")}
    before = {path: sha256_of(path) for path in scratch.rglob("*") if path.is_file()}
    snapshot = Warehouse(root).snapshot().limited_to(["own"])
    for sql in HOSTILE:
        with pytest.raises(LightverbError) as refusal:
            query(snapshot, sql.format(root=root, private=scratch / "private.csv", **places))
        assert "otherword" not in str(refusal.value), sql
    client = create_app(Warehouse(root)).test_client()
    assert client.post("/v1/sql", json={"sql": HOSTILE[2].format(**places)}).status_code == 400
    assert {path: sha256_of(path) for path in scratch.rglob("*") if path.is_file()} == before


def test_show_still_lists_and_describes_the_views(sample):
    assert ("tokens",) in query(sample, "SHOW TABLES")
    assert query(sample, "SHOW Tokens") == query(sample, "SHOW FROM tokens") == query(sample, "DESCRIBE tokens")


def test_behind_the_guard_the_connection_has_no_external_access(scratch):
    with connect(Warehouse(scratch / "w").snapshot(), []) as connection:
        names = ("enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions")
        assert not any(connection.execute("SELECT current_setting(?)", [name]).fetchall()[0][0] for name in names)
        with pytest.raises(Exception, match="locked"):
            connection.execute("SET autoload_known_extensions = true")


def test_a_snapshots_own_sql_is_used_and_guarded(scratch, tmp_path):
    root = shutil.copytree(scratch / "w", tmp_path / "w")
    warehouse = Warehouse(root)
    manifest = warehouse.snapshot().manifest

    def store(select):
        manifest.sql["tokens/tokens.sql"] = f"-- One row per token.\n{select}"
        warehouse.layout.manifest(manifest.id).write_text(warehouse.records.write_records(manifest, Path.write_text))

    store("SELECT upper(form) AS form FROM stored_tokens")
    assert query(root, "FROM tokens ORDER BY form") == [("OTHERWORD",), ("OWNWORD",)]
    store(f"FROM read_text('{scratch}/private.csv')")
    with pytest.raises(Unavailable, match="own SQL for tokens is refused"):
        query(root, "FROM tokens")


def test_parameters_are_bound_and_values_keep_their_types(client):
    sql = "SELECT $text AS a, sum(x) AS a, 1 / 0 AS b, 1.5 AS c, MAP {'k': 'v'} AS d FROM unnest($numbers) AS t (x)"
    answer = client.post("/v1/sql", json={"sql": sql, "params": {"text": "'; --", "numbers": [1, 2]}}).json
    assert answer["rows"] == [{"a": "'; --", "a_1": 3, "b": None, "c": 1.5, "d": {"k": "v"}}]
    assert client.post("/v1/sql", json={"sql": "SELECT ? + 1 AS n", "params": [1]}).json["rows"] == [{"n": 2}]


@pytest.mark.parametrize(
    ("sql", "says"),
    [
        ("SELEC 1", "does not parse"),
        ("FROM tokns", "SHOW TABLES"),
        ("SELECT ?", "arameter"),
        ("SELECT error('no')", "no"),
    ],
)
def test_a_faulty_query_is_a_400(client, sql, says):
    response = client.post("/v1/sql", json={"sql": sql})
    assert response.status_code == 400 and says in response.json["detail"]


def test_a_cut_result_says_so_or_is_refused(client):
    def ask(rows, form="json"):
        return client.post("/v1/sql", json={"sql": f"FROM range({rows})", "row_limit": 3, "format": form})

    assert [(len(a.json["rows"]), a.json["truncated"]) for a in (ask(3), ask(10**12))] == [(3, False), (3, True)]
    assert ask(4, "csv").status_code == ask(4, "arrow").status_code == 413


@pytest.mark.parametrize(
    ("sql", "time_limit_ms", "status", "says"),
    [
        ("SELECT sum(hash(a.range + b.range)) FROM range(10000000) a, range(10000000) b", 300, 422, "time limit"),
        ("SELECT length(repeat('x', 1500000000 + range::INT)) FROM range(2)", 60_000, 413, "memory"),
        ("SELECT repeat('x', 2000000)", 60_000, 413, "1 MB"),
    ],
)
def test_a_runaway_query_ends_at_its_limit(sample, sql, time_limit_ms, status, says):
    limits = ServerSettings(sql_time_limit_ms=time_limit_ms, sql_memory_limit_mb=400, sql_result_limit_mb=1)
    response = create_app(sample, limits).test_client().post("/v1/sql", json={"sql": sql, "time_limit_ms": 10**9})
    assert response.status_code == status and says in response.json["detail"]


def test_queries_share_no_random_numbers_and_outlive_their_engine(client):
    def drawn():
        return tuple(client.post("/v1/sql", json={"sql": "SELECT random(), uuid()"}).json["rows"][0].values())

    first, second = drawn(), drawn()
    template = psutil.Process(client.application.extensions["lightverb"].sandbox._template[0].pid)
    assert template.num_threads() == 1
    processes = [*template.children(), template]
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(processes, timeout=2)
    assert len({*first, *second, *drawn()}) == 6


def test_a_query_with_a_table_and_parameters_is_given_in_every_format(client):
    asked = {"sql": "SELECT noun, n + ? AS m FROM mine", "params": [1], "tables": {"mine": "noun,n\nwalk,2\n"}}
    answers = {form: client.post("/v1/sql", json=asked | {"format": form}) for form in ("json", "csv", "arrow")}
    assert answers["json"].json["rows"] == from_arrow(answers["arrow"].data).to_dicts() == [{"noun": "walk", "m": 3}]
    assert answers["csv"].text == '"noun","m"\n"walk",3\n'
