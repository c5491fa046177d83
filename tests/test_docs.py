import re
import runpy

import pytest
from support import ROOT, ingest, query, write

from lightverb.warehouse.settings import load_settings

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]}
DOCS = "\n".join(PAGES.values())
OTHER_PAGES = {
    path: path.read_text("utf-8")
    for folder in ("analysis", "ingest", "warehouse")
    for path in (ROOT / "CHANGELOG.md", *(ROOT / folder).rglob("README.md"))
}


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[ROOT / "docs" / "guides" / page], re.DOTALL)


def test_the_reference_is_what_the_code_gives():
    written = runpy.run_path(str(ROOT / "docs/write_reference.py"))["written"]()
    stale = [path for path, text in written.items() if (ROOT / path).read_text("utf-8") != text]
    assert stale == [], "Run `make reference`."


def test_the_python_guide_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples("python.md", "python")), names := {})
    assert names["scores"]["status"].to_list() == ["ok", "ok"] and names["walk"].nnz
    assert "walk_NOUN" in capsys.readouterr().out


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page, text in (PAGES | OTHER_PAGES).items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            linked = (page.parent / target).resolve() if target else page
            assert linked.exists(), (page, target)
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8")) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], (
                page,
                anchor,
            )
    assert [
        page.name
        for page in PAGES
        if page.name != "README.md" and str(page.relative_to(ROOT)) not in PAGES[ROOT / "README.md"]
    ] == []


def test_the_options_in_the_examples_exist():
    option = r"--[a-z][\w-]*"
    described = (ROOT / "cli/help.txt").read_text("utf-8") + PAGES[ROOT / "docs/reference/commands.md"]
    commands = re.findall(r"(?m)(?:^|[`$|] ?)lightverb [^`#\n]*", DOCS.replace("\\\n", ""))
    assert len(commands) > 100
    assert set(re.findall(option, " ".join(commands))) <= set(re.findall(option, described))


@pytest.mark.parametrize("sql", examples("sql.md", "sql"))
def test_sql_examples_give_rows(sample, sql):
    assert query(sample, sql)


def test_the_examples_of_counts_and_schedules_load(tmp_path):
    assert ingest(tmp_path / "w", write(tmp_path / "counts.csv", *examples("ingest.md", "csv"))).instances == 10
    assert load_settings(write(tmp_path / "s.toml", *examples("service.md", "toml"))).drop_folder.language == "hu"


def test_the_duration_papers_corpus(tmp_path):
    word = '<w c5="NN1" hw="{0}" pos="SUBST">{0}</w>'.format
    spoken = f'<stext type="CONVRSN"><div><u who="PS1"><s n="1">{word("chat")}</s></u></div></stext>'
    written = f'<wtext type="NEWS"><p><s n="1">{word("print")}</s></p></wtext>'
    for name, text in (("KB0", spoken), ("A00", written)):
        write(tmp_path / f"BNC/Texts/{name[0]}/{name}.xml", f'<bncDoc xml:id="{name}"><teiHeader/>{text}</bncDoc>')
    utterance = '<u n="1" who="S0001"><w pos="NN1" lemma="kiss" class="SUBST" usas="S3">kiss</w></u>'
    write(tmp_path / "BNC2014/spoken/tagged/S23A-tgd.xml", f'<text id="S23A">{utterance}</text>')
    write(tmp_path / "BNC2014/speakers.tsv", "id\tgender\nS0001\tF\n")
    write(tmp_path / "BNC2014/texts.tsv", "text_id\tyear\nS23A\t2014\n")
    settings = load_settings(write(tmp_path / "lightverb.toml", *examples("ingest.md", "toml")))
    ingest(tmp_path / "w", [], "spoken", settings=settings)
    found = (
        "SELECT text, year, sentences.metadata['gender'] FROM sentences JOIN documents USING (document) ORDER BY text"
    )
    assert query(tmp_path / "w", found) == [("chat", None, None), ("kiss", 2014, "F")]
