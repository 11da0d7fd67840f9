"""The largest real differences of a crosstab, in sentences."""

from collections.abc import Iterator
from itertools import zip_longest

from ruleql.report.blocks import Block, Heading, Sentence, bullets
from ruleql.report.crosstab_layout import Layout
from ruleql.report.phrases import quoted_question
from ruleql.report.reading import Reading, Record, grouped
from ruleql.report.wording import Wording
from ruleql.text import shorten

_FEWEST_A_BANNER = 3

# One cell for each question and banner: its others mostly say the same from another side. A gap is measured from the
# near end of the share's interval, so that a handful of people do not lead. Of two cells that mirror each other, the
# higher one reads better. Rounded counts may leave a real difference without a gap to show.
_LARGEST = """
    SELECT *, if(differs = 'higher', share_low - others_share, others_share - share_high) AS sure_gap
    FROM crosstabs
    WHERE profile = ? AND NOT is_inherent AND if(differs = 'higher', share > others_share, share < others_share)
        AND differs IS NOT NULL
    QUALIFY row_number() OVER (
        PARTITION BY feature, by_feature ORDER BY sure_gap + 0.02 * (differs = 'higher')::INT DESC, value, by_value
    ) = 1
    ORDER BY sure_gap DESC, feature
"""
_COUNTED = """
    SELECT by_feature, count(DISTINCT feature) AS questions,
           count(DISTINCT feature) FILTER (differs IS NOT NULL) AS differing
    FROM crosstabs WHERE profile = ? AND NOT is_inherent AND others_people > 0 GROUP BY by_feature
"""
_SAME_VALUE = "FROM crosstabs WHERE profile = ? AND feature = ? AND value = ? AND by_feature = ?"


def row_label(say: Wording, value: str, kind: str) -> str:
    """A number's end in words."""
    operator, _, limit = value.partition(" ")
    if kind == "number" and limit:
        return say(f"bound {operator}", limit=say.exact(float(limit)))
    return value


class Differences:
    def __init__(self, reading: Reading, layout: Layout) -> None:
        self._reading, self._say, self._layout = reading, reading.say, layout
        self._largest = grouped(reading.records(_LARGEST, layout.profile), "by_feature")
        self._counted = {row["by_feature"]: row for row in reading.records(_COUNTED, layout.profile)}

    def _leading(self) -> list[Record]:
        """Each banner's first, then each one's second, and so on."""
        return [cell for rank in zip_longest(*self._largest.values()) for cell in rank if cell]

    def leading_panels(self) -> list[tuple[str, str]]:
        return [(cell["feature"], cell["by_feature"]) for cell in self._leading()]

    def summary_title(self) -> str:
        return self._say("changes" if all(map(self._is_source, self._layout.banners)) else "brief differences")

    def summary(self, most: int) -> list[Block]:
        if leading := self._leading()[:most]:
            return [bullets(map(self._sentence, leading))]
        banners = list(self._layout.banners)[:most]
        return [bullets(f"{self._heading(banner)}: {self._verdict(banner)}" for banner in banners)]

    def blocks(self) -> Iterator[Block]:
        most = max(self._reading.budget.rules // max(len(self._layout.banners), 1), _FEWEST_A_BANNER)
        for banner in self._layout.banners:
            cells = self._largest.get(banner, [])[: min(most, 12)]
            yield Heading(self._heading(banner))
            yield Sentence(" ".join([self._verdict(banner), *[self._say("differences_largest")] * (len(cells) > 1)]))
            yield bullets(map(self._sentence, cells))

    def _is_source(self, banner: str) -> bool:
        return bool(self._layout.banners[banner][0]["kind"] == "source")

    def _heading(self, banner: str) -> str:
        if self._is_source(banner):
            return self._say("changes")
        question = quoted_question(banner, self._layout.banners[banner][0]["question"], self._reading.budget.is_brief)
        return self._say("crosstab_by", banner=question)

    def _verdict(self, banner: str) -> str:
        if not (counted := self._counted.get(banner)):
            return self._say("differences_untested")
        key = "changes" if self._is_source(banner) else "differences"
        key += "_found" if counted["differing"] else "_none"
        return self._say(key, n=counted["differing"], of=counted["questions"])

    def _condition(self, feature: str, value: str, described: Record) -> str:
        say, kind = self._amounts(feature), described["kind"]
        question = quoted_question(feature, described["question"], self._reading.budget.is_brief)
        if kind == "number":
            return say("bounded", question=question, bound=row_label(say, value, kind))
        return say("op has" if kind == "set" else "op =", question=question, values=shorten(value, 80))

    def _sentence(self, cell: Record) -> str:
        say, banner = self._amounts(cell["feature"]), cell["by_feature"]
        total, groups = self._layout.questions[cell["feature"]][0], self._layout.banners[banner]
        answer = self._condition(cell["feature"], cell["value"], total)
        if not self._is_source(banner):
            group = self._condition(banner, cell["by_value"], groups[0])
            return say("difference", group=group, answer=answer, **cell) + self._mean(cell, total)
        same = self._reading.records(_SAME_VALUE, cell["profile"], cell["feature"], cell["value"], banner)
        if len(same) != 2:
            return say("change_among_several", answer=answer, **cell) + self._mean(cell, total)
        before, after = (say("change_side", **side) for side in same)
        means = say("change_mean", before=say.mean(same[0]["mean"]), after=say.mean(same[1]["mean"]))
        return say("change", answer=answer, before=before, after=after) + means

    def _mean(self, cell: Record, total: Record) -> str:
        say = self._amounts(cell["feature"])
        return say("difference_mean", mean=say.mean(cell["mean"]), overall=say.mean(total["mean"]))

    def _amounts(self, feature: str) -> Wording:
        return self._reading.amounts(self._layout.profile, feature)
