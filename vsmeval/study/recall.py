"""The options, and the command, that make a stored model again."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence

from vsmeval.results.records import Model, Value
from vsmeval.study.options import FILE_EMBEDDER, MODEL, flag


def run_options(model: Model, sources: Mapping[str, Sequence[str]]) -> dict[str, list[Value]]:
    """The options that make this model again. `sources` are those of its provenance."""
    options: dict[str, list[Value]] = {}
    for key, value in model.items():
        place = sources.get(f"{key}:{value}")
        if place:
            labelled = key in ("corpus", "vectors") and not re.search(r"[/\\=]", str(value))
            value = f"{value}={place[0]}" if labelled else place[0]
        elif key in ("corpus", "vectors"):
            downloads = (name.partition(":")[2] for name in sources if name.startswith(f"{key}:{value}="))
            value = next(downloads, value)
        if key not in MODEL:
            options.setdefault("set", []).append(f"{key}={value}")
        elif (key, value) != ("embedder", FILE_EMBEDDER):
            options[key] = [value]
    plugins: list[Value] = [places[0] for name, places in sources.items() if name.startswith("plugin:")]
    return options | ({"plugin": plugins} if plugins else {})


def command_line(model: Model, datasets: Iterable[str], sources: Mapping[str, Sequence[str]]) -> str:
    """The shell command that scores this model on those datasets."""
    words = ["vsmeval", "run"]
    for key, values in run_options(model, sources).items():
        default = MODEL[key].parameter.default if key in MODEL else None
        for value in values:
            if value != default or key in ("weight", "embedder"):
                words += [flag(key)] if value is True else [flag(key), str(value)]
    names = ",".join(sources.get(f"dataset:{name}", (name,))[0] for name in datasets)
    return shlex.join([*words, *(("--dataset", names) if names else ())])
