"""Kiela & Clark (2014): each experiment, and its findings as contrasts between models."""

from collections.abc import Iterator
from functools import partial

from vsmeval.papers import kiela_clark_tables as tables
from vsmeval.papers.findings import Claim, Contrast, Rule
from vsmeval.papers.models import Models
from vsmeval.papers.paper import Experiment, Paper
from vsmeval.papers.support import NGRAMS

NO_GAIN = Rule("below", 0.02)
CLOSE = Rule("within", 0.04)
"""The farthest that the paper's ttest is behind its winner, under cosine or correlation."""

_PARSED = "a parsed corpus, such as `vsmeval-spacy` makes"


def _more_contexts(models: Models) -> Iterator[Contrast]:
    for (weight, size), more in models.by("weight", "max_contexts"):
        if isinstance(size, int) and size > 50_000:
            yield Contrast(
                f"{weight}: {size:,} - 50,000", more, models.where(weight=weight, max_contexts=50_000)
            )


def _small_windows(models: Models) -> Iterator[Contrast]:
    whole = models.where(subspace=None)
    yield Contrast("(1, 2) - (4, sentence)", whole.where(window=(1, 2)), whole.where(window=(4, "sentence")))


def _large_windows(models: Models) -> Iterator[Contrast]:
    part = models.where(subspace=tuple(filter(None, models.values("subspace"))))
    yield Contrast("(4, sentence) - (1, 2)", part.where(window=(4, "sentence")), part.where(window=(1, 2)))


def _versus(key: str, first: str, others: tuple[str, ...], models: Models) -> Iterator[Contrast]:
    for other in others:
        yield Contrast(f"{first} - {other}", models.where(**{key: first}), models.where(**{key: other}))


def _winner(models: Models) -> Iterator[Contrast]:
    winner = models.where(weight="posmi", metric="correlation")
    for (weight, metric), other in models.scored.by("weight", "metric"):
        if (weight, metric) != ("posmi", "correlation"):
            yield Contrast(f"posmi correlation - {weight} {metric}", winner, other)


def _ttest(models: Models) -> Iterator[Contrast]:
    winner = models.where(weight="posmi", metric="correlation")
    for metric in ("cosine", "correlation"):
        yield Contrast(
            f"ttest {metric} - posmi correlation", models.where(weight="ttest", metric=metric), winner
        )


def _weighted_fall(models: Models) -> Iterator[Contrast]:
    for (weight,), group in models.by("weight"):
        # A small corpus runs out of contexts before the last step. Then the last one with a score stands in.
        ends = {
            max(map(int, filter(None, some.values("skip_contexts"))), default=0)
            for some in (group, group.scored)
        }
        for last in sorted(ends - {0}) if weight != "none" else ():
            label = f"{weight}: skip 0 - {last:,}"
            yield Contrast(label, group.where(skip_contexts=0), group.where(skip_contexts=last))


def _unweighted_rise(models: Models) -> Iterator[Contrast]:
    raw = models.where(weight="none")
    for (skip,), slid in raw.by("skip_contexts"):
        if skip:
            yield Contrast(f"none: skip {skip:,} - 0", slid, raw.where(skip_contexts=0))


def _best_addition(models: Models) -> Iterator[Contrast]:
    for name, best in tables.best_first(models.where(operator="add"))[:1]:
        for rival, other in tables.best_first(models.where(operator="mult")):
            yield Contrast(f"add {name} - mult {rival}", best, other)


def _phrase_windows(kind: str, first: int | str, second: int | str, models: Models) -> Iterator[Contrast]:
    added = tables.printed(models.where(operator="add")).on_phrases(tables.PHRASES[kind])
    groups = dict(added.where(window=(first, second)).by("weight", "metric"))
    whole = {pair: group for pair, group in groups.items() if group.score is not None} or groups
    kept = Models([one for group in whole.values() for one in group.standings], added.datasets)
    without = [f"{weight} with {metric}" for weight, metric in groups if (weight, metric) not in whole]
    yield Contrast(
        f"{kind}: {first} - {second}", kept.where(window=first), kept.where(window=second), without
    )


PAPER = Paper(
    'Kiela & Clark (2014), "A Systematic Study of Semantic Vector Space Model Parameters"',
    [
        "The paper's aggregate is over RG, MC, W353, MEN and TOEFL, on the BNC and ukWaC. Its figures come "
        "with no table, so only its findings stand beside ours there.",
        'A window is the number of tokens on each side: the paper\'s "size 5" is window 2.',
        f'"No gain" and "no help" mean a gain {NO_GAIN}. "Close" means {CLOSE}, which is the farthest that '
        "the paper's own ttest is behind its winner under cosine or correlation.",
    ],
    [
        Experiment(
            "Figure 1",
            "the number of contexts",
            "figure-1",
            partial(tables.curves, "max_contexts", "weight"),
            [Claim("No gain beyond 50,000 contexts", _more_contexts, NO_GAIN)],
        ),
        Experiment(
            "Figure 2",
            "the window",
            "figure-2",
            partial(tables.curves, "window", "subspace"),
            [
                Claim("A large corpus favours small windows", _small_windows, largest=True),
                Claim(
                    "A sub-spaced corpus favours large windows",
                    _large_windows,
                    largest=True,
                    needs="a corpus that is divided into documents",
                ),
            ],
        ),
        Experiment(
            "Figure 3",
            "window 1 against dependencies",
            "figure-3",
            partial(tables.by_dataset, "context"),
            [
                Claim(
                    "The window beats dependencies",
                    partial(_versus, "context", "window", ("dependency",)),
                    needs=_PARSED,
                )
            ],
            plots_tests=True,
        ),
        Experiment(
            "Figure 3",
            "syntactic n-grams",
            NGRAMS,
            partial(tables.by_dataset, "context"),
            needs="Google's syntactic n-grams (arcs) as a corpus",
        ),
        Experiment(
            "Figure 4",
            "the granularity of contexts",
            "figure-4",
            partial(tables.by_dataset, "granularity"),
            [
                Claim("Stems win", partial(_versus, "granularity", "stem", ("lemma", "form", "pos", "ccg"))),
                Claim(
                    "POS tags do not help",
                    partial(_versus, "granularity", "pos", ("form",)),
                    NO_GAIN,
                    needs=_PARSED,
                ),
                Claim(
                    "CCG tags do not help",
                    partial(_versus, "granularity", "ccg", ("form",)),
                    NO_GAIN,
                    needs="a supertagged corpus (C&C, CCGbank or PMB)",
                ),
            ],
            plots_tests=True,
        ),
        Experiment(
            "Tables 4-6",
            "weighters and metrics",
            "tables-4-6",
            tables.grid,
            [Claim("posmi with correlation wins", _winner), Claim("ttest is close", _ttest, CLOSE)],
        ),
        Experiment(
            "Figure 5",
            "sliding 10,000 contexts down the ranks",
            "figure-5",
            partial(tables.curves, "skip_contexts", "weight"),
            [
                Claim("Weighted scores fall as it slides", _weighted_fall),
                Claim("Unweighted scores can rise", _unweighted_rise, some=True),
            ],
        ),
        Experiment(
            "Table 7",
            "composition",
            "table-7",
            tables.composition,
            [
                Claim("Addition beats multiplication", _best_addition, picked=True),
                Claim("The small window wins on AN", partial(_phrase_windows, "AN", 1, "sentence")),
                Claim("The small window wins on NN", partial(_phrase_windows, "NN", 1, "sentence")),
                Claim("The sentence wins on VO", partial(_phrase_windows, "VO", "sentence", 1)),
            ],
        ),
    ],
    withheld=["toefl"],
)
