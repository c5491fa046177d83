"""What all plots share. Matplotlib takes half a second to import, so that waits for the first figure."""

import io
import re
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def new_figure(width: float, height: float) -> "Figure":
    """In inches. A bare Figure has no global state, so threads may draw at once."""
    from matplotlib.figure import Figure

    return Figure((width, height), layout="constrained")


def as_label(name: str, longest: int | None = None) -> str:
    """Matplotlib would read what is between dollars as mathematics, and XML has no control characters."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", name[:longest]).replace("$", r"\$")


def as_svg(figure: "Figure") -> str:
    drawn = io.StringIO()
    # It warns of each letter that its own font lacks.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        figure.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return drawn.getvalue()
