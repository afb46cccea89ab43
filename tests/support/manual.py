"""The manual, read as a test needs it."""

import re

from tests.support.programs import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
_CODE_BLOCK = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)


def code_blocks(page, language):
    return [code for kind, code in _CODE_BLOCK.findall(page.read_text()) if kind == language]


def paragraphs(page):
    """A table or a list is one paragraph. Code blocks are left out."""
    return [text.strip() for text in _CODE_BLOCK.sub("", page.read_text()).split("\n\n")]


def code_spans(text):
    return re.findall(r"`([^`]+)`", text)


def columns(paragraph):
    """A table's cells, under their headings. Any other paragraph has none."""
    if not paragraph.startswith("|"):
        return {}
    headings, _, *rows = (re.split(r"(?<!\\)\|", line)[1:-1] for line in paragraph.splitlines())
    return {heading.strip(): [row[at] for row in rows] for at, heading in enumerate(headings)}


def first_column(page, *headings):
    """The code in the first column of each table that starts with one of these headings."""
    firsts = [next(iter(table.items())) for table in map(columns, paragraphs(page)) if table]
    return [
        span
        for heading, cells in firsts
        if heading in headings
        for span in code_spans(" ".join(cells))
    ]
