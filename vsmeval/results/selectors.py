"""Name models by their settings (`weight=posmi,window=2`), by a label, or as `best`."""

from collections.abc import Iterable, Mapping, Sequence

from vsmeval.errors import UsageError, unknown_name
from vsmeval.results.aggregate import Aggregate
from vsmeval.results.records import Model, Value


def spelt(value: Value) -> str:
    """A value as it is typed on the command line."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value if isinstance(value, str) else str(value).lower()


def settings(entry: Aggregate) -> Model:
    """What a selector can ask of an entry: its model's settings, its label and its author."""
    names = {"label": entry.label, "author": entry.author}
    return {**{key: value for key, value in names.items() if value}, **entry.model}


def selector_for(model: Model, keys: Iterable[str]) -> str:
    """The selector that names a model by those of `keys` that it has."""
    return ",".join(f"{key}={spelt(model[key])}" for key in keys if key in model)


def varying_keys(models: Sequence[Model]) -> list[str]:
    """Keys that hold two or more values, and any more that it takes to tell the models apart."""
    values = _values(models)
    chosen = [key for key, held in values.items() if len(held) > 1]

    def kinds(keys: list[str]) -> int:
        return len({tuple([model.get(key, ...) for key in keys]) for model in models})

    told = kinds(chosen)
    for key in values:
        if told < len(models) and key not in chosen and (more := kinds([*chosen, key])) > told:
            chosen, told = [*chosen, key], more
    return [key for key in values if key in chosen]


def headline_keys(model: Model) -> list[str]:
    """The keys that name a model when there is no other to tell it from."""
    return [key for key in ("label", "vectors", "weight", "metric") if key in model]


def matching(entries: Sequence[Aggregate], selector: str) -> list[Aggregate]:
    """The entries that a selector names, in their order, which must be best first. There is at least one."""
    if not entries:
        raise UsageError("There are no results to choose from.")
    if labelled := [entry for entry in entries if entry.label == selector.strip()]:
        return labelled
    terms = [term.strip() for term in selector.split(",") if term.strip()]
    if not terms:
        raise UsageError("The selector is empty. Give key=value,..., a label, or best.")
    found, applied = list(entries), list[str]()
    for term in terms:
        if not asks_for_best(term):
            found = _narrowed(found, term, applied)
            applied.append(term)
    if not asks_for_best(selector):
        return found
    if not found[0].ranked:
        raise UsageError(f"No model is ranked, so none is best: {found[0].reason}.")
    return found[:1]


def asks_for_best(selector: str) -> bool:
    return any(term.strip().lower() == "best" for term in selector.split(","))


def only(entries: Sequence[Aggregate], selector: str) -> Aggregate:
    """The one entry that a selector names. Those with nothing but stale results yield to any other."""
    found = matching(entries, selector)
    found = [entry for entry in found if entry.results] or found
    if len(found) == 1:
        return found[0]
    models = [settings(entry) for entry in found]
    keys, values = varying_keys(models), _values(models)
    choices = "; ".join(f"{key} ({_some(values[key])})" for key in keys)
    example = ",".join([selector, *(f"{key}={spelt(models[0].get(key, ''))}" for key in keys)])
    raise UsageError(
        f"{selector!r} matches {len(found):,} models, which differ in {choices}. "
        f"Name one, as in {example}, or add ,best."
    )


def _narrowed(entries: list[Aggregate], term: str, applied: list[str]) -> list[Aggregate]:
    models = [settings(entry) for entry in entries]
    values = _values(models)
    typed, equals, wanted = (part.strip() for part in term.partition("="))
    if not equals:
        for key in ("label", "vectors"):
            if hits := _hits(values.get(key, {}), term):
                return [e for e, model in zip(entries, models, strict=True) if model.get(key, ...) in hits]
        names = [spelt(name) for key in ("label", "vectors") for name in values.get(key, ())]
        hints = [f"{key}={term}" for key, held in values.items() if _hits(held, term)]
        if hints:
            raise UsageError(f"No model is labelled {term!r}. Did you mean {' or '.join(hints)}?")
        raise UsageError(
            f"{unknown_name('label', term, [*names, 'best'])} A selector may also be key=value,..."
        )
    key = {_plain(key): key for key in values}.get(_plain(typed), "")
    if not key and wanted:
        raise unknown_name("setting" + (f" of {','.join(applied)}:" if applied else ""), typed, values)
    hits = _hits(values[key], wanted) if wanted else {...}  # `key=` asks for the models without that key
    if found := [entry for entry, model in zip(entries, models, strict=True) if model.get(key, ...) in hits]:
        return found
    among = f" with {','.join(applied)}" if applied else ""
    raise UsageError(f"No model{among} has {term}. The values of {key} are {_some(values[key], 20)}.")


def _plain(key: str) -> str:
    return key.lower().lstrip("-").replace("-", "_")


def _hits(held: Iterable[Value], wanted: str) -> set[object]:
    """The values spelt so, or failing that, the same but for letter case or the way a number is written."""
    try:
        number = float(wanted)
    except ValueError:
        number = float("nan")
    exact: set[object] = {value for value in held if spelt(value) == wanted}
    return exact or {value for value in held if value == number or spelt(value).lower() == wanted.lower()}


def _values(models: Iterable[Model]) -> Mapping[str, Mapping[Value, None]]:
    values: dict[str, dict[Value, None]] = {}
    for key, value in dict.fromkeys(item for model in models for item in model.items()):
        values.setdefault(key, {})[value] = None
    return values


def _some(values: Iterable[Value], limit: int = 6) -> str:
    names = [spelt(value) for value in values]
    return ", ".join(names[:limit]) + (f" and {len(names) - limit:,} more" if len(names) > limit else "")
