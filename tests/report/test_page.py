"""Long tables, links and fonts."""

from dataclasses import replace

import lxml.html
import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from textclust.report import fonts, html
from textclust.report.figures import picture_of
from textclust.report.fonts import with_font_advice
from textclust.report.json import bytes_of, read_result
from textclust.result import About, Chart, Column, Result, Table


def report(*tables, charts=()):
    empty = Result("made-up", "Title", pd.DataFrame(), pd.DataFrame(), ("Verdict.",))
    return empty.extended(tables=tables, charts=charts)


def table(name, columns, sections="", **values):
    frame = pd.DataFrame(values)
    return Table(name, name, frame, columns=columns, about=About.NOBODY, sections=sections)


def page_of(result):
    return lxml.html.fromstring(html.page_of(result))


def test_a_table_is_whole_or_leads_to_the_workbook(monkeypatch):
    result = report(table("long", ["n"], n=range(900)))
    assert len(page_of(result).xpath("//tbody/tr")) == 900
    monkeypatch.setattr(html, "MOST_CELLS", 300)
    page = page_of(result)
    assert len(page.xpath("//tbody/tr")) == 300
    assert page.xpath("//a[@href='report.xlsx']")


def test_links_lead_to_sections_and_rows_even_after_saving(tmp_path, monkeypatch):
    monkeypatch.setattr(html, "MOST_CELLS", 1)
    odd, ids = '"><script>', [f"<{n}>" for n in range(300)]
    result = report(
        table("from", [Column("to", link="all")], to=[odd, "<299>", "nowhere"]),
        table("all", ["id", "kind"], "kind", id=ids, kind=["a", odd] * 150),
    )
    (tmp_path / "result.json").write_bytes(bytes_of(result))
    for page in (page_of(result), page_of(read_result(tmp_path / "result.json"))):
        section, row = (page.get_element_by_id(to[1:]) for to in page.xpath("//td/a/@href"))
        assert section.xpath(".//td/text()") == ids[1::2]
        assert row.text_content() == "<299>"
        assert not page.xpath("//script")


@pytest.fixture
def chinese():
    data = pd.DataFrame({"theme": ["教"], "n": [1]})
    return Chart("bar", "Themes", data, "theme", ("n",), about=About.NOBODY)


def test_one_sentence_says_which_font_to_install(chinese, monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)
    result = report(charts=[chinese])
    assert "install Noto Sans CJK" in with_font_advice(result, "png").summary[-1]
    assert with_font_advice(result, None).summary == result.summary
    plain = report(charts=[replace(chinese, data=chinese.data.assign(theme="é"))])
    assert with_font_advice(plain, "png").summary == result.summary


def test_any_font_that_has_the_letters_is_used(chinese, monkeypatch, tmp_path):
    pen, font = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0)), pen.lineTo((500, 700)), pen.lineTo((900, 0)), pen.closePath()
    glyphs = dict.fromkeys([".notdef", "jiao"], pen.glyph())
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord("教"): "jiao"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Unheard", "styleName": "Regular", "psName": "Unheard"})
    font.setupOS2(), font.setupPost(), font.save(tmp_path / "own.ttf")
    monkeypatch.setattr(fonts, "_installed", lambda: [str(tmp_path / "own.ttf")])
    assert b"Unheard" in picture_of(chinese, "pdf")
    assert len(with_font_advice(report(charts=[chinese]), "pdf").summary) == 1
