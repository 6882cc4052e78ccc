"""The manual holds together: every link leads somewhere, and the index leads to every page."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
PAGES = sorted([ROOT / "README.md", *ROOT.glob("rtl/*.md"), *DOCS.rglob("*.md")])


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from the headings."""
    found, seen = set(), Counter()
    for heading in re.findall(r"^#+ +(.*)", prose(page), re.MULTILINE):
        text = re.sub(r"\]\(.*?\)", "", heading)
        slug = re.sub(r"[^\w\- ]", "", text.strip().lower()).replace(" ", "-")
        found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    return found


def links(page):
    """Each relative link as it is written, with its file and its anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if not re.match(r"\w+:", link):
            path, _, anchor = unquote(link).partition("#")
            yield link, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        link
        for link, file, anchor in links(page)
        if not file.exists() or (anchor and file.suffix == ".md" and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "## R < `S`\n```\n# code\n[x](y)\n```\n[1](#r--s) [2](a.md#code) ![3](b.svg) [4](https://c)\n"
    )
    assert broken_links(page) == ["a.md#code", "b.svg"]


def test_the_index_lists_every_page():
    listed = {file for _, file, _ in links(DOCS / "README.md")} | {DOCS / "README.md"}
    assert [page.name for page in DOCS.rglob("*.md") if page not in listed] == []


def test_every_picture_is_shown():
    shown = {file for page in PAGES for _, file, _ in links(page)}
    assert [picture.name for picture in DOCS.rglob("*.svg") if picture not in shown] == []
