"""Analogies: a is to b as c is to which word?"""

import functools
from collections.abc import Callable
from typing import Annotated, Any

import attrs
import numpy as np
from numpy.typing import NDArray

from vsmeval.builtin.tasks import lookup
from vsmeval.builtin.tasks.analogy_files import Analogies, read, recognises
from vsmeval.builtin.tasks.lookup import Ids
from vsmeval.errors import UndefinedError
from vsmeval.plugin.contracts import Task
from vsmeval.plugin.explanation import Explanation
from vsmeval.plugin.parameters import Range
from vsmeval.results.records import Outcome
from vsmeval.runtime import Runtime
from vsmeval.space.base import Space
from vsmeval.space.lexicon import Lexicon, Needs, fold_all
from vsmeval.space.pairs import Measurer

CANDIDATES = 300_000


@attrs.frozen(eq=False)
class _Exam:
    """Questions, matched with one model's candidates. A group is all the spellings of one word."""

    items: Analogies
    space: Space
    rows: Ids
    """The candidate for each of the benchmark's words, or -1."""
    word_groups: Ids
    groups: Ids
    """Each candidate's group, or -1 if the benchmark does not use it."""
    covered: NDArray[np.bool_]

    @classmethod
    def of(cls, items: Analogies, space: Space, candidates: int) -> "_Exam":
        lexicon, candidates = space.lexicon, min(candidates, len(space))
        if len(lexicon) > candidates:
            lexicon = Lexicon(lexicon.words[:candidates], lexicon.language)
        rows = lexicon.find(items.words)
        spellings, word_groups = lookup.numbered(fold_all(items.words, lexicon.language))
        numbers = dict(zip(spellings, range(len(spellings)), strict=True))
        groups = np.array(
            [numbers.get(word, -1) for word in fold_all(lexicon.words, lexicon.language)], np.intp
        )
        answerable = np.array([rows[answers].max() >= 0 for answers in items.answers])
        covered = (rows[items.given] >= 0).all(axis=1) & answerable[items.answer]
        return cls(items, space, rows, word_groups, groups, covered)

    def sit(self, measurer: Measurer, runtime: Runtime) -> tuple[Ids, NDArray[np.bool_]]:
        """The row that each of the three methods picks for each question, and whether it is right."""
        if measurer.angular is None:
            raise UndefinedError(f"analogies are defined for cosine and correlation, not for {measurer.name}")
        picked = np.full((3, len(self.items)), -1)
        if self.covered.any():
            from vsmeval.builtin.tasks.analogy_search import answer

            given, centred = self.rows[self.items.given[self.covered]], measurer.angular == "centred"
            picked[:, self.covered] = answer(self.space, given, self.groups, centred, runtime)
        stride = len(self.word_groups) + 1
        right = np.concatenate([i * stride + self.word_groups[a] for i, a in enumerate(self.items.answers)])
        return picked, np.isin(self.items.answer * stride + np.append(self.groups, -1)[picked], right)

    def units(self) -> NDArray[np.int32]:
        """The two word pairs of each question. A pair is the same in either order."""
        pairs = np.sort(self.word_groups[self.items.quadruples()].reshape(-1, 2))
        numbers = np.unique(pairs[:, 0] * len(self.word_groups) + pairs[:, 1], return_inverse=True)[1]
        return numbers.reshape(-1, 2).astype(np.int32)


def analogy(
    items: Analogies,
    space: Space,
    runtime: Runtime,
    *,
    candidates: Annotated[int, "how many of the model's first words may be answers", Range(1)] = CANDIDATES,
) -> Callable[[Measurer], Outcome]:
    """Accuracy of the word nearest to b - a + c (3CosAdd), with 3CosMul and a baseline beside it."""
    exam = functools.cache(lambda: _Exam.of(items, space, candidates))

    def score(measurer: Measurer) -> Outcome:
        right, covered = exam().sit(measurer, runtime)[1], exam().covered
        details = {**_accuracies(right, covered), "candidates": len(exam().groups)}
        if any(items.sections):
            details["sections"] = {
                name: _section(right[:, items.section == i], covered[items.section == i])
                for i, name in enumerate(items.sections)
            }
        details |= lookup.facts(space.rows(np.unique(exam().rows[exam().rows >= 0])))
        return Outcome(np.where(covered, right[0], np.nan), units=exam().units(), details=details)

    return score


def _accuracies(right: NDArray[np.bool_], covered: NDArray[np.bool_]) -> dict[str, Any]:
    counts, asked = right.sum(axis=1).tolist(), int(covered.sum())
    shares = [count / asked if asked else None for count in counts]
    return {"correct": counts[0], **dict(zip(("3cosadd", "3cosmul", "baseline"), shares, strict=True))}


def _section(right: NDArray[np.bool_], covered: NDArray[np.bool_]) -> dict[str, Any]:
    return {**_accuracies(right, covered), "covered": int(covered.sum()), "total": len(covered)}


def _needs(items: Analogies, *, candidates: int = CANDIDATES) -> Needs:
    return Needs(first=candidates)


def _explain(
    items: Analogies, space: Space, measurer: Measurer, runtime: Runtime, *, candidates: int = CANDIDATES
) -> Explanation:
    """One question for each wrong answer to a word, with the mistakes that are made most often first."""
    exam = _Exam.of(items, space, candidates)
    picked, right = exam.sit(measurer, runtime)
    wrong = np.flatnonzero(exam.covered & ~right[0])
    mistakes = np.column_stack([items.given[wrong, 2], items.answer[wrong], picked[0, wrong]])
    _, firsts, counts = np.unique(mistakes, axis=0, return_index=True, return_counts=True)
    quadruples, errors = items.quadruples(), []
    for place in np.lexsort((firsts, -counts)):
        q = wrong[firsts[place]]
        answered = space.words[picked[0, q]] if picked[0, q] >= 0 else None
        errors.append((*(items.words[w] for w in quadruples[q]), answered, int(counts[place])))
    uses = quadruples[~exam.covered]
    unknown = lookup.unknown_words(items.words, exam.rows >= 0, uses)
    return Explanation(("a", "b", "c", "expected", "answered", "times"), errors, unknown)


TASK = Task(
    "analogy", analogy, measure="accuracy", read=read, needs=_needs, explain=_explain, recognises=recognises
)
