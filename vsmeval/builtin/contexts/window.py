"""Window contexts."""

from typing import Annotated, Literal

from vsmeval.counts.window import Window
from vsmeval.plugin.parameters import Range


def window(
    *,
    window: Annotated[int | Literal["sentence"], "tokens on each side", Range(1, 10_000)] = 2,
    decay: Annotated[Literal["flat", "harmonic", "linear"], "1, 1/d or (N-d+1)/N at distance d"] = "flat",
    marks: Annotated[Literal["none", "direction", "position"], "a column for each side or offset"] = "none",
    subsample: Annotated[float, "damp words more probable than this, such as 1e-5", Range(0, 1)] = 0.0,
) -> Window:
    """The words near the target, within its sentence."""
    return Window(None if window == "sentence" else window, decay, marks, subsample)
