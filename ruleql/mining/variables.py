"""The variables of implicative analysis, and the objects as a matrix of them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers
from ruleql.conditions import Condition
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import Sample
from ruleql.diagnostics import DataError, Diagnostic, Span, limit_error
from ruleql.methods.mass import Mass
from ruleql.methods.pairs import Columns, products
from ruleql.methods.sets import Array, Sets, batches
from ruleql.mining.conclusions import Conclusions
from ruleql.sources.database import Relation
from ruleql.sql import counting
from ruleql.sql import pairs as pair_sql
from ruleql.states import EMPTY, FIRST
from ruleql.text import number_text

Shows = Callable[[Array], Array]
"""Whether groups of so many people may appear in the results."""

_BLOCK_CELLS = 1 << 22
_LOOKUP_CELLS = 1 << 24
_EVERYONE = 0
"""The column of ones, which stands for having answered any feature without gaps."""


class Question(NamedTuple):
    """A feature's variables: conditions, or else the feature itself as a grade."""

    answers: Answers
    conditions: list[Condition]
    held: Sets
    """For each answer, the variables that it has."""
    is_answered: Array
    """For each answer."""
    has_gaps: bool
    is_graded: bool = False

    @property
    def size(self) -> int:
        return 1 if self.is_graded else len(self.conditions)

    @property
    def step_grades(self) -> Array:
        """Of each answer to a graded scale."""
        steps = np.arange(len(self.answers)) - FIRST
        return self.is_answered * steps / (self.answers.steps - 1)


def value_questions(features: Sequence[Answers], sample: Sample, shows: Shows) -> list[Question]:
    """A variable for each value, and for each end of a number, that some who answered have and some do not."""
    each = [Conclusions.usual(answers, sample if answers.feature.is_number else None) for answers in features]
    questions = []
    for own, mass in zip(each, sample.masses([own.decision for own in each]), strict=True):
        people = own.totals(mass).people
        is_answered = np.arange(len(mass)) >= EMPTY
        varies = (people > 0) & (people < mass.people[is_answered].sum()) & shows(people)
        held = own.of_answer
        if not varies.all():
            held = held.keep_items(varies[held.items])
            held = Sets(held.sizes, (np.cumsum(varies) - 1)[held.items])
        conditions = [own.conditions[at] for at in np.flatnonzero(varies).tolist()]
        questions.append(Question(own.decision, conditions, held, is_answered, _has_gaps(mass, is_answered)))
    return [question for question in questions if question.size]


def _has_gaps(by_answer: Mass, is_answered: Array) -> bool:
    return bool(by_answer.people[~is_answered].any())


def _graded_questions(features: Sequence[Answers], sample: Sample, shows: Shows) -> Iterator[Question]:
    sample.distributions([answers for answers in features if answers.feature.is_number])
    for answers, mass in zip(features, sample.masses(features), strict=True):
        steps = np.arange(len(answers)) - FIRST
        is_answered = (steps >= 0) & (steps < answers.steps)
        people = mass.people[is_answered]
        distinct = _distinct_grades(answers, sample) if answers.feature.is_number else np.count_nonzero(people)
        if distinct > 1 and shows(people.sum()):
            held = Sets(is_answered.astype(np.int64), np.zeros(is_answered.sum(), np.int64))
            yield Question(answers, [], held, is_answered, _has_gaps(mass, is_answered), is_graded=True)


def _distinct_grades(number: Answers, sample: Sample) -> int:
    [distribution] = sample.distributions([number])
    if distribution is None:
        return 0
    lowest, highest = distribution.values[[0, -1]].tolist()
    if lowest < 0 or highest > 1:
        message = f"{number.name} is graded, so its numbers must lie from 0 to 1"
        message += f", and they run from {number_text(lowest)} to {number_text(highest)}"
        hint = "declare its steps, as in `in {1, 2, 3, 4, 5} ordered graded`, or rescale it in an `sql` source"
        raise DataError(Diagnostic(message, number.feature.span, hint))
    return 1 if lowest == highest else 2


def refuse_if_too_many(questions: Sequence[Question], subject: str, span: Span) -> None:
    if (total := sum(question.size for question in questions)) > limits.VARIABLES:
        largest = max(questions, key=lambda question: question.size)
        raise limit_error(
            f"{subject} has {total:,} variables, and implications compare at most {limits.VARIABLES:,}",
            f"{largest.answers.name} alone has {largest.size:,} values; "
            "leave features out, or use `bins` or `otherwise other`",
            span.place,
        )


def variable_questions(features: Sequence[Answers], sample: Sample, shows: Shows) -> list[Question]:
    """In the order of the features."""
    graded = [answers for answers in features if answers.feature.graded]
    others = [answers for answers in features if not answers.feature.graded]
    questions = [*_graded_questions(graded, sample, shows), *value_questions(others, sample, shows)]
    places = {answers.name: at for at, answers in enumerate(features)}
    return sorted(questions, key=lambda question: places[question.answers.name])


class _Band:
    """A question's columns: its variables, then a grade's square, then whether it was answered if some did not."""

    def __init__(self, question: Question, start: int) -> None:
        self.question, self.start = question, start
        self.width = question.size + question.is_graded + question.has_gaps
        self.answered = start + self.width - 1 if question.has_gaps else _EVERYONE

    @cached_property
    def held(self) -> Sets:
        """For each answer, the columns that are not 0, counted from the band's start."""
        question = self.question
        extras = np.arange(question.size, self.width)
        if not len(extras):
            return question.held
        answered = np.flatnonzero(question.is_answered)
        owners = np.concatenate([question.held.owners(), np.repeat(answered, len(extras))])
        items = np.concatenate([question.held.items, np.tile(extras, len(answered))])
        return Sets.from_pairs(owners, items, len(question.held))

    @cached_property
    def _lookup(self) -> Array:
        return self._marked(self.held)

    def _marked(self, held: Sets) -> Array:
        cells = np.zeros((self.width, len(held)), np.uint8)
        cells[held.items, held.owners()] = 1
        return cells

    def fill(self, block: Array, rows: Rows, some: slice) -> None:
        answers = self.question.answers
        codes = rows.codes([answers])[0][some]
        is_small = len(answers) * self.width <= _LOOKUP_CELLS
        cells = self._lookup.take(codes, axis=1) if is_small else self._marked(self.held.take(codes))
        block[self.start : self.start + self.width] = cells
        if self.question.is_graded:
            is_number = answers.feature.is_number
            grades = np.nan_to_num(rows.numbers([answers])[0][some]) if is_number else self.question.step_grades[codes]
            block[self.start : self.start + 2] *= [grades, grades**2]


class Variables:
    """Numbered in the order of their questions."""

    def __init__(self, questions: Sequence[Question], sample: Sample) -> None:
        self.questions, self.sample = questions, sample
        self.features = [question.answers for question in questions]
        self._bands: list[_Band] = []
        self._width = _EVERYONE + 1
        for question in questions:
            self._bands.append(_Band(question, self._width))
            self._width += self._bands[-1].width
        self._owners = [(band, at) for band in self._bands for at in range(band.question.size)]
        columns = [
            (band.start + at, band.start + at + band.question.is_graded, band.answered) for band, at in self._owners
        ]
        self.columns = Columns(*np.array(columns, np.int64).reshape(-1, 3).T)

    def __len__(self) -> int:
        return len(self._owners)

    @property
    def compared(self) -> Array:
        """Marks the ordered pairs. Values of one single-valued feature exclude each other, which is no finding."""
        kinds = [band.start + at * band.question.answers.feature.is_set for band, at in self._owners]
        return np.not_equal.outer(kinds, kinds)

    def blocks(self) -> Iterator[tuple[Array, Mass]]:
        """Some of the objects at a time, with a row for each column, and their masses."""
        rows = self.sample.rows(self.features)
        dtype = np.float64 if self.columns.is_graded.any() else np.uint8
        for some in batches(np.full(len(rows), self._width), _BLOCK_CELLS):
            block: Array = np.ones((self._width, some.stop - some.start), dtype)
            for band in self._bands:
                band.fill(block, rows, some)
            yield block, rows.mass[some]

    def sums(self) -> Mass:
        """Of the products of every two columns."""
        return products(self.blocks(), self.sample.total, self._width)

    def sums_on_cluster(self, relation: Relation) -> Mass:
        """(columns, columns): the sum of the products of every two columns, worked out in SQL."""
        population, sums = self.sample.population, self.sample.total.zeros(self._width, self._width)
        held = []
        grades: dict[int, str] = {}
        for band in self._bands:
            columns = Sets(band.held.sizes, band.held.items + band.start)
            held.append((population.column(band.question.answers), columns.lists()))
            if band.question.is_graded:
                grade = self._grade_sql(band.question)
                grades |= {band.start: grade, band.start + 1: f"{grade} * {grade}"}
        dialect, weighing = relation.database.dialect, population.weighing
        sql = pair_sql.products(dialect, relation.sql, _EVERYONE, held, grades, weighing.parts)
        found = np.array(relation.rows("counts of pairs", sql), float)
        a, b = found[:, :2].astype(np.int64).T
        sums.parts[a, b] = sums.parts[b, a] = weighing.mass(found[:, 2:]).parts
        return sums

    def _grade_sql(self, question: Question) -> str:
        population, answers = self.sample.population, question.answers
        if answers.feature.is_number:
            return f"coalesce({population.number_column(answers)}, 0)"
        return pair_sql.step_grade(population.column(answers), FIRST, answers.steps)

    def value_sql(self, variable: int) -> str:
        band, at = self._owners[variable]
        question = band.question
        if question.is_graded:
            return self._grade_sql(question)
        return self._flag_sql(question, question.held.has_any(np.arange(question.size) == at))

    def answered_sql(self, variable: int) -> str:
        question = self._owners[variable][0].question
        return self._flag_sql(question, question.is_answered)

    def _flag_sql(self, question: Question, is_marked: Array) -> str:
        column = self.sample.population.column(question.answers)
        return pair_sql.flag(counting.among(column, np.flatnonzero(is_marked).tolist()))
