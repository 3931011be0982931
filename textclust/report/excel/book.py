"""A workbook and its looks."""

import io
import zipfile
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.writer.excel import ExcelWriter

from textclust.report import style

NUMBER_FORMATS = {
    "text": "General",
    "integer": "#,##0",
    "plain": "0",
    "number": "#,##0.00",
    "percent": '0.0"%"',
    "p": "[<0.001]0.0E+00;0.000",
    "figure": "#,##0.000",
}


class Book(Workbook):
    def __init__(self) -> None:
        super().__init__(write_only=True)
        self.properties.creator = "textclust"
        self.ready_rows: dict[str, str] = {}
        """XML for the end of a sheet, by the sheet's name (see `rows.py`)."""
        self._add_looks()

    def content(self) -> bytes:
        outline, whole = io.BytesIO(), io.BytesIO()
        ExcelWriter(self, zipfile.ZipFile(outline, "w")).save()  # Unpacked: it is packed below.
        ends = {self[name].path.lstrip("/"): rows for name, rows in self.ready_rows.items()}
        with (
            zipfile.ZipFile(outline) as parts,
            zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as archive,
        ):
            for name in parts.namelist():
                part = parts.read(name)
                if name in ends:
                    part = part.replace(b"</sheetData>", f"{ends[name]}</sheetData>".encode())
                archive.writestr(name, part)
        return whole.getvalue()

    def _add_looks(self) -> None:
        def add(name: str, size: float = 10, colour: str = style.INK, **look: Any) -> None:
            font = Font("Calibri", size, b=look.pop("bold", False), color=colour)
            font.underline = look.pop("underline", None)
            if fill := look.pop("fill", None):
                look["fill"] = PatternFill("solid", fgColor=fill)
            place = {"vertical": "top", "wrap_text": True} | look.pop("place", {})
            self.add_named_style(NamedStyle(name, font, alignment=Alignment(**place), **look))

        one_line = {"wrap_text": False, "vertical": "bottom"}
        add("title", 18, style.ACCENT, bold=True, place={"wrap_text": False})
        add("heading", 12, style.ACCENT, bold=True, place=one_line)
        add("verdict", 11, bold=True, fill=style.WASH, place={"vertical": "center"})
        add("sentence")
        add("remark", 9, style.MUTED)
        add("key", 9, place={"horizontal": "center"})
        for name, side in (("header", "left"), ("number header", "right")):
            place = {"horizontal": side, "indent": 1}
            add(name, colour="FFFFFF", bold=True, fill=style.ACCENT, place=place)
        ruled = Border(bottom=Side("thin", color=style.RULE))
        add("link", colour=style.PALETTE[0], border=ruled, underline="single")
        centred = {"horizontal": "center", "wrap_text": False}
        add("narrow header", 8, "FFFFFF", bold=True, fill=style.ACCENT, place=centred)
        add("narrow cell", 8, border=ruled, place=centred)
        for form, pattern in NUMBER_FORMATS.items():
            left = form in ("text", "figure")
            place = {"horizontal": "left" if left else "right", "indent": 1, "wrap_text": left}
            add(f"cell {form}", number_format=pattern, border=ruled, place=place)
