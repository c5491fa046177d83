import numpy as np
import pytest
from support import query, run, write

CLASSES = "class,word\nA,walk\na,Look\nA,book\nA,zzz\nA,walk\nB,walk\nB,noun70\n,call\n"


def test_productivity_is_the_share_that_is_fair_or_good(post):
    nouns = ["walk", "look", "book", "noun70"]
    rows = post("measures", items=[["take", noun] for noun in nouns])["rows"]
    scores = {row["noun"]: row["accept_lvc"] or 0 for row in rows}
    low, middle, high = sorted(scores[noun] for noun in nouns[:3])
    assert scores["noun70"] < middle and low < middle < high == scores["walk"]
    asked = {"classes": CLASSES, "verb": ["take"]}
    answer = post("productivity", **asked, fair_score=middle, good_score=high)
    assert [tuple(row.values()) for row in answer["rows"]] == [
        ("A", "take", 3, 1, 1, 1, 1, pytest.approx(2 / 3)),
        ("B", "take", 2, 0, 1, 0, 1, 0.5),
    ]
    assert [(row["line"], row["status"]) for row in answer["account"]] == [
        (5, "unknown_noun"),
        (6, "duplicate"),
        (9, "empty_cell"),
    ]
    # Only the sizes of the raters' buckets matter: one each.
    fitted = post("productivity", **asked, development="verb,noun,rating\ntake,walk,1\ntake,look,2\ntake,book,4")
    assert (fitted["rows"], fitted["thresholds"]) == (answer["rows"], {"fair": middle, "good": high})
    kept = post("productivity", **asked, fair_score=middle, good_score=high, keep_unknown=True)
    assert kept["rows"][0]["productivity"] == 0.5
    asked |= {"measure": "frequency", "classes": "class,word\nx,walk\nx,zzz", "keep_unknown": True}
    assert "never seen" in post("productivity", **asked, fair_score=0, good_score=1)["notes"][0]


def test_productivity_refuses_what_would_mislead(post):
    assert "development ratings" in post("productivity", 400, classes=CLASSES)["detail"]
    refused = post("productivity", 400, classes=CLASSES, fair_score=1, good_score=2, verb=["see"])
    assert "basic_verbs" in refused["detail"]


def test_a_class_by_vectors_is_the_nearest_nouns(get, snapshot):
    sql = """
        WITH cells AS (
            SELECT *, sqrt(sum(ppmi * ppmi) OVER (PARTITION BY noun)) AS norm FROM lvc_sim_spaces WHERE space = 'noun'
        )
        SELECT other.noun FROM cells JOIN cells AS other USING (context) WHERE cells.noun = 'walk'
        GROUP BY other.noun ORDER BY sum(cells.ppmi * other.ppmi / other.norm) DESC LIMIT 6
    """
    rows = get("classes", like="walk", size=6, min_noun_frequency=1)["rows"]
    assert [(row["word"],) for row in rows] == query(snapshot, sql)


def test_clusters_gather_the_nouns_of_one_verb(get):
    # Every sixth noun of the corpus prefers the same verb.
    rows = get("classes", clusters=6, space="verb")["rows"]
    home = {row["word"]: row["class"] for row in rows}
    assert len(home) == len(rows) and len(set(home.values())) == 6
    together = [
        home[a] == home[b] for a, b in [("walk", "teacher"), ("decision", "knock"), ("look", "tap"), ("book", "kick")]
    ]
    assert np.mean(together) >= 0.75 and home["walk"] != home["decision"]


def test_a_class_by_wordnet_is_sisters_that_are_nouns_and_verbs(get, wordnet):
    assert [row["word"] for row in get("classes", wordnet="Knock")["rows"]] == ["knock", "kick", "tap"]
    words = [row["word"] for row in get("classes", wordnet="knock", min_verb_frequency=0)["rows"]]
    assert len(set(words)) == 35 and all(wordnet.has(word, "noun") and wordnet.has(word, "verb") for word in words)
    assert [row["word"] for row in get("classes", wordnet="knock", min_verb_frequency=0, seed=1)["rows"]] != words


def test_levins_classes_with_a_heat_map(ewt, shared, tmp_path):
    ratings = write(tmp_path / "dev.csv", "verb,noun,rating\ntake,look,4\ntake,walk,2\nmake,call,3\ngive,run,1\n")
    options = ["--classes", shared / "data/lexicons/levin-classes.csv", "--development", ratings, "--format", "csv"]
    done = run("productivity", "--corpus", "ewt", *options, "--plot", tmp_path / "map.svg", warehouse=ewt.root)
    assert len(done.stdout.splitlines()) == 1 + 8 * 6
    assert "51.3.2" in (tmp_path / "map.svg").read_text()
