import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from textclust.errors import InputError
from textclust.readers import files
from textclust.readers.tables import TableReader


def saved(method):
    file = io.BytesIO()
    getattr(pd.DataFrame({"a": range(50), "b": range(50)}), method)(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", None, "does not exist"),
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\n\n", "is empty"),
        ("a.csv", b"a,b\n", "no rows"),
        ("a.csv", b"1,2\n3,4\n", "no header"),
        ("a.csv", b"a,b,c\n1,2,3\n4,5,6\n7,8", "cut short"),
        ("a.csv", b'a,b\n1,2\n3,"half a', "cut short"),
        ("a.csv", b"a,b\n1,2\n3,4,5\n6,7\n", "row 3 has more values"),
        ("a.csv", b"a,b\n" + b"1,2\n" * 900 + b"3,4,5\n", "row 902 has more values"),
        ("a.csv", b'a,b,c\n1,2,"x\n3,4,y\n5,6,z"\n7,8,w\n', "cell C2 opens a quote"),
        ("a.csv", saved("to_excel"), "not a text file"),
        ("a.csv", b",".join([b"c"] * 5001), "limit is 5,000"),
        ("a.csv.gz", b"\x1f\x8b\x08", "cut short"),
        ("a.xlsx", saved("to_excel")[:-200], "cut short"),
        ("a.xlsx", b"a,b\n1,2\n", "not really a .xlsx"),
        ("a.parquet", saved("to_parquet")[:-20], "cut short"),
        ("a.sav", b"$FL2 nothing more", "cut short"),
        ("a.png", b"\x89PNG", "not a kind of file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_file_and_the_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}") as refusal:
        TableReader().sheets(tmp_path / name, "exams")
    assert [fault.option for fault in refusal.value.faults] == ["exams"]


def test_a_formula_error_is_not_a_blank(tmp_path):
    book = openpyxl.Workbook()
    for row in (["course", "mark"], ["A", 1], ["B", "#DIV/0!"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    reader = TableReader()
    reader.sheets(tmp_path / "a.xlsx")[0].numbers("mark")
    with pytest.raises(InputError, match=r"a.xlsx, sheet 'Sheet', cell B3: '#DIV/0!'"):
        reader.log.raise_faults()


@pytest.mark.parametrize("cell", ["CQ1000000", "C900000", "GJH1000"])
@pytest.mark.parametrize("stated_size", [True, False])
def test_a_stray_cell_is_named_before_the_sheet_is_loaded(tmp_path, cell, stated_size):
    book = openpyxl.Workbook()
    for row in (["course", "mark"], ["A", 1]):
        book.active.append(row)
    book.active[cell].number_format = "0.0"
    book.save(tmp_path / "formatted.xlsx")
    assert len(TableReader().sheets(tmp_path / "formatted.xlsx")[0].cells) == 1
    book.active[cell] = "x"
    if not stated_size:
        book.active.calculate_dimension = lambda: "A1"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=f"a.xlsx, sheet 'Sheet' has a value in cell {cell}, far"):
        TableReader().sheets(tmp_path / "a.xlsx")


def test_a_stray_cell_in_an_open_document(tmp_path):
    table = pd.DataFrame({"course": ["A", "x"], "mark": [1, 2]})
    table.to_excel(tmp_path / "b.ods", index=False, engine="odf")
    with (
        zipfile.ZipFile(tmp_path / "b.ods") as near,
        zipfile.ZipFile(tmp_path / "a.ods", "w") as far,
    ):
        gap = b'<table:table-row table:number-rows-repeated="1040000"><table:table-cell/>'
        for name in near.namelist():
            head, row, last = near.read(name).rpartition(b"<table:table-row>")
            far.writestr(name, head + (gap + b"</table:table-row>" + row) * bool(row) + last)
    with pytest.raises(InputError, match="cell B1040003, far"):
        TableReader().sheets(tmp_path / "a.ods")


def test_a_huge_cell_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("course,comment\nA,Fine\nB," + "word " * 200_000 + "\n")
    with pytest.raises(InputError, match="cell B3 has 999,999 characters"):
        TableReader().sheets(tmp_path / "a.csv")


def test_copies_of_one_file_do_not_count_twice(tmp_path):
    for name in ("a.csv", "a (1).csv"):
        (tmp_path / name).write_text("a,b\nx,1\n")
    with pytest.raises(InputError, match="copies of one file"):
        TableReader().sheets(tmp_path)


def test_limits_on_size_and_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 5000)
    monkeypatch.setattr(files, "MOST_UNPACKED_BYTES", 10_000)
    (tmp_path / "a.csv").write_text("a,b\n" * 2000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 20_000)
    with pytest.raises(InputError, match="is more than the limit"):
        TableReader().sheets(tmp_path / "a.csv")
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        TableReader().sheets(tmp_path / "a.xlsx")
