import base64
import hashlib
import json

from line_files import written

from lightverb.ingest.readers.pieces import DocumentIds


def test_document_ids_are_those_that_earlier_releases_stored(tmp_path):
    ids = DocumentIds(written(tmp_path, "", "é'.txt"))
    for name, count in [(None, 1), ("", 1), ('a "ő"', 1), (None, 2), *((str(n), 1) for n in range(200))]:
        digest = hashlib.sha256(json.dumps(["source", "é'.txt", name, count]).encode()).digest()
        assert ids.next(name) == base64.b32encode(digest)[:12].decode().lower()
