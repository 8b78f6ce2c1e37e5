"""Categorisation: do the model's clusters of words match people's categories?"""

from collections import Counter
from collections.abc import Callable, Iterator

import attrs
import numpy as np
from numpy.typing import NDArray

from vsmeval.builtin.tasks import lookup
from vsmeval.builtin.tasks.lookup import Found, Ids, Multiword
from vsmeval.builtin.tasks.worded import Worded
from vsmeval.data.table import Row, filled, is_word, unpacked
from vsmeval.errors import InputError, UndefinedError
from vsmeval.files import Source
from vsmeval.plugin.contracts import Task
from vsmeval.plugin.explanation import Explanation
from vsmeval.results.records import Outcome
from vsmeval.runtime import Runtime
from vsmeval.space.base import Space
from vsmeval.space.lexicon import fold
from vsmeval.space.pairs import Measurer, Pairs

_ROLES = {
    "word": r"(word|term|item|concept|lemma|noun|verb)s?",
    "category": r"category|categories|class|classes|(cluster|group|label)s?",
}
_BYTES_PER_PAIR = 160


@attrs.frozen(eq=False)
class Members:
    """Each item is a word and a category. A word may be in several."""

    words: list[str]
    word: Ids
    categories: list[str]
    category: Ids

    def __len__(self) -> int:
        return len(self.word)


def read(sources: list[Source], skip_wordless: bool = False) -> Members:
    """`skip_wordless` is for files in which a row may hold only a category."""
    rows = [row for source in unpacked(sources) for row in _rows(source, skip_wordless)]
    if not rows:
        raise InputError(str(sources[0]), "the file holds no words.")
    words, categories = zip(*rows, strict=True)
    return Members(
        *lookup.numbered(lookup.untagged(list(words))), *lookup.numbered(lookup.respelt(categories))
    )


def _recognises(sources: list[Source]) -> bool:
    """A header that names words and categories, above rows that are not rated pairs."""
    file = _open(unpacked(sources)[0])
    return bool(file.columns) and not (
        file.is_rated() and file.mostly(lambda row: sum(map(is_word, row)) > 2)
    )


def _open(source: Source) -> Worded:
    return Worded.read(source, lambda row: len(filled(row)) >= 2, _ROLES)


def _rows(source: Source, skip_wordless: bool) -> Iterator[Row]:
    file = _open(source)
    if file.columns:
        columns = [file.columns[role][0] for role in _ROLES]
        yield from (
            file.pick(line, row, columns) for line, row in file if not skip_wordless or row[columns[0]]
        )
        return
    rows, numbered = [], file.is_numbered()
    for line, row in file:
        rows.append(filled(row)[numbered:])
        if len(rows[-1]) != 2:
            raise file.table.error(
                "there should be a word and a category, or a header that names both.", line
            )
    left, right = (len({fold(row[side]) for row in rows}) for side in (0, 1))
    if left == right:
        raise file.table.error("it is unclear which column is which. Add a header: `word` and `category`.")
    rows = [row if left > right else row[::-1] for row in rows]
    first, *others = Counter(fold(category) for _, category in rows).values()
    if first == 1 and len(others) > 1 and min(others) > 1:
        cause = "only this row is alone in its category, so it may be a header. Start with `word,category`."
        raise file.table.error(cause, file.start)
    yield from rows


def categorisation(
    items: Members, space: Space, runtime: Runtime, *, multiword: Multiword = "whole"
) -> Callable[[Measurer], Outcome]:
    """Purity of average-linkage clusters, cut at the true number of categories."""
    found = Found.of(items.words, space, multiword)
    tabulate, facts = _tabulator(items, found, runtime), found.facts

    def score(measurer: Measurer) -> Outcome:
        clusters, table = tabulate(measurer)
        leads = table == table.max(axis=1, keepdims=True)
        credit = (leads / leads.sum(axis=1, keepdims=True))[clusters, items.category]
        return Outcome(np.where(clusters < 0, np.nan, credit), details={"clusters": len(table), **facts})

    return score


def _tabulator(items: Members, found: Found, runtime: Runtime) -> Callable[[Measurer], tuple[Ids, Ids]]:
    """A function that gives each item's cluster, or -1, and the items in each cluster and category."""
    covered = found.rows[items.word] >= 0
    rows, places = np.unique(found.rows[items.word[covered]], return_inverse=True)
    count = min(len(np.unique(items.category[covered])), len(rows))
    runtime.require(
        _BYTES_PER_PAIR * len(rows) ** 2 / 2, f"Clustering {len(rows):,} words", "Use fewer words"
    )
    left, right = (rows[side] for side in np.triu_indices(len(rows), 1))
    forth, back = Pairs(found.matrix, left, right, runtime), Pairs(found.matrix, right, left, runtime)

    def tabulate(measurer: Measurer) -> tuple[Ids, Ids]:
        if count < 2:
            raise UndefinedError(
                f"only {covered.sum()} of {len(items):,} words are covered, in fewer than 2 categories"
            )
        similarities = measurer(forth) if measurer.symmetric else (measurer(forth) + measurer(back)) / 2
        clusters = np.full(len(items), -1)
        clusters[covered] = _clusters(similarities, count)[places]
        table = np.zeros((count, len(items.categories)), np.intp)
        np.add.at(table, (clusters[covered], items.category[covered]), 1)
        return clusters, table

    return tabulate


def _clusters(similarities: NDArray[np.float64], count: int) -> Ids:
    """Each word's cluster when average linkage has left `count`, from the upper triangle of similarities."""
    from scipy.cluster.hierarchy import linkage

    merges = linkage(similarities.max() - similarities, "average")[:, :2].astype(np.intp)
    size = len(merges) + 1
    roots = np.arange(2 * size - count)
    for step in reversed(range(size - count)):
        roots[merges[step]] = roots[size + step]
    return np.unique(roots[:size], return_inverse=True)[1]


def _explain(
    items: Members, space: Space, measurer: Measurer, runtime: Runtime, *, multiword: Multiword = "whole"
) -> Explanation:
    """The words outside their cluster's majority, with those that are most alone there first."""
    found = Found.of(items.words, space, multiword)
    clusters, table = _tabulator(items, found, runtime)(measurer)
    fellows = table[clusters, items.category]
    wrong = np.flatnonzero((clusters >= 0) & (fellows < table.max(axis=1)[clusters]))
    errors = [
        (
            items.words[items.word[i]],
            items.categories[items.category[i]],
            items.categories[table[clusters[i]].argmax()],
            int(fellows[i]) - 1,
        )
        for i in wrong[np.argsort(fellows[wrong], kind="stable")]
    ]
    unknown = lookup.unknown_words(items.words, found.rows >= 0, items.word)
    return Explanation(("word", "category", "clustered with", "others of its own"), errors, unknown)


TASK = Task(
    "categorisation",
    categorisation,
    measure="purity",
    read=read,
    needs=lookup.needs,
    explain=_explain,
    recognises=_recognises,
)
