"""Synthetic sources, and the text of both reports."""

import html
import re


def source(header, *groups):
    """Each group is a row's cells and how often it comes."""
    lines = [header, *(cells for cells, times in groups for _ in range(times))]
    return "source s = rows {\n" + "".join(f"| {' | '.join(line.split())} |\n" for line in lines) + "}\n"


def terminal(results, lang="en"):
    return " ".join(results.text(lang).split())


def page(results, lang="en"):
    main = re.search("<main>(.*)</main>", results.html(lang), re.S)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", main)).split())
