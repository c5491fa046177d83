import pytest
from labelled import HEADER, corpus_text, cupt, phrase, trained
from support import ingest, ingest_unscored, query, write

from lightverb.analysis.detector.model_file import save_model
from lightverb.api.detection import DetectRequest, detect
from lightverb.ingest.parts import files as parts
from lightverb.warehouse.errors import LightverbError
from lightverb.warehouse.settings import load_settings
from lightverb.warehouse.store import Warehouse

MENTIONS = "FROM lvc_mentions ORDER BY ALL"


def looked_at(report):
    return [note.split()[4] for note in report.notes if note.startswith("Looked")]


def test_only_new_files_are_tagged_even_when_parts_are_rewritten(tmp_path, model, monkeypatch):
    monkeypatch.setattr(parts, "_SMALL_PARTS", 1)
    folder, warehouse = tmp_path / "texts", tmp_path / "w"
    for name in ("a", "b"):
        write(folder / f"{name}.cupt", corpus_text(name, 30))
    ingest_unscored(warehouse, folder, detector=model)
    both = "SELECT document, sentence, positions, text, category FROM {} ORDER BY ALL"
    assert query(warehouse, both.format("lvc_mentions")) == query(warehouse, both.format("gold_mentions")) != []
    assert not ingest_unscored(warehouse, folder).changed

    write(folder / "b.cupt", HEADER + cupt(phrase("passive", "take", "decision")))
    write(folder / "c.cupt", HEADER + cupt(phrase("verbal", "make", "cake")))
    assert looked_at(ingest_unscored(warehouse, folder)) == ["8"]
    ingest_unscored(tmp_path / "fresh", folder, detector=model)
    assert query(warehouse, MENTIONS) == query(tmp_path / "fresh", MENTIONS)


def test_a_changed_model_tags_again_and_none_stops(tmp_path, model):
    file = write(tmp_path / "a.cupt", HEADER + cupt(*[phrase("verbal", "make", "concession")] * 2))
    settings = load_settings(write(tmp_path / "lightverb.toml", '[corpora.c]\ndetector = "m.lvc"'))
    warehouse = Warehouse(tmp_path / "w")
    first = ingest_unscored(warehouse, file, settings=settings, duplicates="drop-sentences")
    assert query(warehouse, "SELECT verb, noun, type FROM lvc_mentions") == [("make", "concession", "verbal")]

    save_model(trained("dictionary"), tmp_path / "m.lvc")
    assert looked_at(ingest_unscored(warehouse, file)) == ["8"]
    assert query(warehouse, MENTIONS) == []
    assert len(query(warehouse.snapshot(first.snapshot), MENTIONS)) == 1

    (tmp_path / "m.lvc").unlink()
    assert "warehouse's copy" in " ".join(ingest_unscored(warehouse, file).notes)
    asked = DetectRequest(conllu=file.read_text(), corpus="c")
    assert detect(warehouse.snapshot(), asked).settings["method"] == "dictionary"
    ingest_unscored(warehouse, file, detector="none")
    assert warehouse.snapshot().corpus("c").detector is None


def test_a_model_of_another_language_is_refused(tmp_path, model):
    file = write(tmp_path / "a.cupt", corpus_text(1, 5))
    with pytest.raises(LightverbError, match="is for 'en'"):
        ingest(tmp_path / "w", file, detector=model, language="de")
