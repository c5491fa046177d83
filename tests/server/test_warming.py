from lightverb.server import warming


def test_a_fault_in_one_step_stops_no_other(sample, monkeypatch, caplog):
    warmed = []
    monkeypatch.setattr(warming, "_warm_up_lexicon", lambda _snapshot, _corpus: 1 / 0)
    monkeypatch.setattr(warming, "_warm_up_lists", lambda _snapshot, corpus: warmed.append(corpus))
    warming.warm_up(sample.snapshot())
    assert warmed == list(sample.snapshot().corpora)
    assert "ZeroDivisionError" in caplog.text
