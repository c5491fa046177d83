import subprocess
import sys

from lightverb.cli.app import make_app

SPARED = """
import importlib.util, sys
from lightverb.warehouse import tuning
tuning.spare_imports()
import pyarrow, scipy.sparse, numpy
pyarrow.array([1])
assert not {"pandas", "numpy.f2py.crackfortran"} & set(sys.modules) and not importlib.util.find_spec("pandas")
numpy.testing.assert_equal(1, 1)
tuning.allow_all_imports()
assert importlib.util.find_spec("pandas")
"""


def test_what_is_spared_is_not_imported_and_can_still_be_had():
    subprocess.run([sys.executable, "-c", SPARED], check=True)


def test_only_the_command_that_is_called_is_made():
    def names(app):
        return [own.name for own in (*app.registered_commands, *app.registered_groups)]

    everything = names(make_app())
    assert {"ingest", "measures", "vectors"} <= set(everything) and names(make_app("mistyped")) == everything
    for name in everything:
        assert names(make_app(name)) == [name]
