"""Short names for models, made of what tells each from the others."""

from collections.abc import Hashable, Sequence

from vsmeval.results.records import Model
from vsmeval.results.selectors import spelt, varying_keys

_SELF_EXPLAINING = ("vectors", "corpus", "embedder", "context", "weight", "metric")
_ALONE = ("vectors", "corpus", "weight", "metric")


def short_names(entries: Sequence[Model]) -> list[str]:
    """For each entry's settings: its label, and what tells it from others with that label.

    A setting that differs only between embedders, as their default metrics do, is left out.
    """
    by_label: dict[Hashable, dict[int, Model]] = {}
    for number, entry in enumerate(entries):
        own = {key: value for key, value in entry.items() if key not in ("label", "author")}
        by_label.setdefault(entry.get("label"), {})[number] = own
    names = {}
    for label, models in by_label.items():
        kinds: dict[Hashable, dict[int, Model]] = {}
        for number, model in models.items():
            kinds.setdefault(model.get("embedder"), {})[number] = model
        varying = varying_keys(list(models.values()))
        for kind in kinds.values():
            keys = varying_keys(list(kind.values())) + ["corpus"] * ("corpus" in varying)
            if len(kinds) > 1:
                keys.append("vectors" if "vectors" in next(iter(kind.values())) else "embedder")
            for number, model in kind.items():
                told = words(model, keys if keys or label else _ALONE)
                names[number] = ": ".join(str(part) for part in (label, told) if part) or "model"
    return [names[number] for number in range(len(entries))]


def words(model: Model, keys: Sequence[str]) -> str:
    """These settings in short: `posmi, cosine, window=2`."""
    pairs = {key: spelt(model[key]) for key in keys if key in model}
    plain = [pairs.pop(key) for key in _SELF_EXPLAINING if key in pairs]
    return ", ".join([*(word for word in plain if word not in pairs), *map("=".join, pairs.items())])
