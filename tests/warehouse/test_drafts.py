import pytest
from support import write

from lightverb.warehouse.drafts import draft_of
from lightverb.warehouse.errors import LightverbError


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = write(tmp_path / "mine", "old")
    with pytest.raises(LightverbError, match=r"Cannot write .*mine: No space"), draft_of(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
