"""Makes a process of our own start sooner. A user's Python process is never tuned."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader
from types import ModuleType

# Arrow imports each wherever it is installed: pandas to convert any list, which takes a quarter of a second.
_hidden = {"pandas", *(f"pyarrow._{name}" for name in ("azurefs", "gcsfs", "hdfs", "s3fs"))}
# SciPy fetches every name of NumPy's as it starts, and these two would be half of that time.
_DEFERRED = {"numpy.f2py", "numpy.testing"}
_hidden_from_spacy: set[str] = set()


class _SparingFinder(PathFinder):
    """A hidden module is as one that is not installed, and a deferred one runs when it is first used."""

    @classmethod
    def find_spec(
        cls, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_hidden = fullname in _hidden or (fullname in _hidden_from_spacy and _is_spacy_looking())
        spec = None if is_hidden else super().find_spec(fullname, path, target)
        if spec and spec.loader and fullname in _DEFERRED:
            spec.loader = LazyLoader(spec.loader)
        return spec


def spare_imports() -> None:
    sys.meta_path[:] = [_SparingFinder if finder is PathFinder else finder for finder in sys.meta_path]
    # BLAS's idle threads would spin while Python imports.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Pydantic would read the metadata of every installed package to find them.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")


def allow_all_imports() -> None:
    """Before a user's own code runs, such as a component of a spaCy pipeline."""
    _hidden.clear()


def hide_torch_from_spacy() -> None:
    """For a process that runs no pipeline but a profile's. spaCy would import PyTorch, in over a second, unused."""
    _hidden_from_spacy.add("torch")


def look_for_cycles_seldom() -> None:
    # At the usual 700, looking for cycles among the objects of the imported modules takes a tenth of the time.
    gc.set_threshold(400_000)


def _is_spacy_looking() -> bool:
    """Whether the module in which spaCy looks for PyTorch is under way."""
    return "thinc.compat" in sys.modules and not hasattr(sys.modules["thinc.compat"], "has_torch")
