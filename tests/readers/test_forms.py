"""One table, saved in many forms, reads back the same."""

import csv
import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from textclust.errors import InputError
from textclust.readers.tables import TableReader

HEADER = ["course", "answer", "mark"]
WORDS = ["None", "N/A", "Più sì che no", "a, b; c", 'said "so"', "two\nlines", "Total war"]
rows = st.lists(
    st.tuples(
        st.sampled_from(["01001", "1001", "B2"]),
        st.sampled_from(WORDS),
        st.integers(-9999, 9999).map(lambda cents: cents / 100),
    ),
    min_size=3,
    max_size=12,
)


def read(source):
    reader = TableReader()
    [sheet] = reader.sheets(source)
    course, answer, mark = map(sheet.named, HEADER)
    table = list(zip(sheet.text(course), sheet.text(answer), sheet.numbers(mark), strict=True))
    reader.log.raise_faults()
    assert sheet.account.used == len(table)
    return table


@st.composite
def messy(draw, body):
    header = [draw(st.sampled_from([str.upper, str.title, " {} ".format]))(n) for n in HEADER]
    body = [list(row) for row in body]
    for extra in draw(st.lists(st.sampled_from([[], ["", "", ""], header]), max_size=2)):
        body.insert(draw(st.integers(1, len(body))), extra)
    above = draw(st.sampled_from([[], [["Marks"], []], [["Marks"], ["Year:", "2024"], [], []]]))
    below = draw(st.sampled_from([[], [["Total", "", 12]], [[], ["Printed by the registry"]]]))
    return [*above, header, *body, *below]


@given(rows, st.data())
def test_text_files(tmp_path_factory, table, data):
    comma = data.draw(st.booleans())
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=data.draw(st.sampled_from(",;\t|")),
        lineterminator=data.draw(st.sampled_from(["\n", "\r\n", "\r"])),
        quoting=csv.QUOTE_ALL,
    )
    for row in data.draw(messy(table)):
        writer.writerow(str(c).replace(".", ",") if comma else c for c in row)
    path = tmp_path_factory.mktemp("text") / "名单 2024.CSV"
    encoding = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    path.write_bytes(text.getvalue().encode(encoding))
    assert read(path) == table


@given(rows, st.data())
def test_workbooks(tmp_path_factory, table, data):
    book = openpyxl.Workbook()
    book.active.append(["About"])
    book.active.append(["Read me first"])
    sheet, margin = book.create_sheet("Data"), data.draw(st.integers(0, 2))
    for row in data.draw(messy(table)):
        sheet.append([None] * margin + row)
    path = tmp_path_factory.mktemp("book") / "marks.xlsx"
    book.save(path)
    assert read(path) == table


TABLE = [("01001", "None", 1.5), ("01002", "非常同意", 30.0), ("B2", "N/A", -3.0)]
FRAME = pd.DataFrame(TABLE, columns=HEADER)


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([HEADER, *TABLE]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(str(path))


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.xls", write_xls),
        ("a.ods", lambda path: FRAME.to_excel(path, index=False, engine="odf")),
        ("a.parquet", FRAME.to_parquet),
        ("a.sav", lambda path: pyreadstat.write_sav(FRAME, path)),
        ("a.csv", lambda path: FRAME.to_csv(path, index=False, encoding="gb18030")),
        ("a.csv.gz", lambda p: p.write_bytes(gzip.compress(FRAME.to_csv(index=False).encode()))),
    ],
)
def test_other_formats(tmp_path, name, write):
    write(tmp_path / name)
    assert read(tmp_path / name) == TABLE


def test_data_frames_keep_a_named_index():
    assert read(FRAME) == read(FRAME.set_index("course")) == TABLE


def test_an_accent_after_200_kb(tmp_path):
    text = "course,answer,mark\n" + "01001,no,1\n" * 30_000 + "01001,Più sì che no,2\n"
    (tmp_path / "a.csv").write_bytes(text.encode("cp1252"))
    assert read(tmp_path / "a.csv")[-1] == ("01001", "Più sì che no", 2)


@pytest.mark.parametrize(
    ("header", "encoding"), [("时间,用户全名,事件名称", "gb18030"), ("課程,學年,成績", "big5")]
)
def test_chinese_in_the_header_alone(tmp_path, header, encoding):
    (tmp_path / "a.csv").write_bytes((header + "\n2024,user,viewed" * 500).encode(encoding))
    assert [*TableReader().sheets(tmp_path / "a.csv")[0].cells] == header.split(",")


def test_a_workbook_that_declares_its_size_as_one_cell(tmp_path):
    FRAME.to_excel(tmp_path / "a.xlsx", index=False)
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx") as old,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new,
    ):
        assert b'ref="A1:C4"' in old.read("xl/worksheets/sheet1.xml")
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'ref="A1:C4"', b'ref="A1"'))
    assert read(tmp_path / "b.xlsx") == TABLE


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_cells_merged_down_hold_for_each_row(tmp_path, name):
    table = [("01001", "yes", 1.0), ("01001", "no", 2.0), ("01002", "no", 3.0)]
    frame = pd.DataFrame(table, columns=HEADER).set_index(["course", "answer"])
    frame.to_excel(tmp_path / name, merge_cells=True, engine="odf" if "ods" in name else None)
    assert read(tmp_path / name) == table


def test_a_sheet_per_year_and_a_folder(tmp_path):
    with pd.ExcelWriter(tmp_path / "years.xlsx") as book:
        FRAME.to_excel(book, sheet_name="2023", index=False)
        pd.DataFrame({"notes": ["see the office"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.head(2).to_excel(book, sheet_name="2024", index=False)
    FRAME.to_csv(tmp_path / "older.csv", index=False)
    (tmp_path / "~$years.xlsx").write_text("lock")
    found = [(s.grid.file, s.grid.name, len(s.cells)) for s in TableReader().sheets(tmp_path)]
    assert found == [("older.csv", None, 3), ("years.xlsx", "2023", 3), ("years.xlsx", "2024", 2)]
    [chosen] = TableReader(sheet="2024").sheets(tmp_path / "years.xlsx")
    assert len(chosen.cells) == 2


def test_every_row_is_accounted_for(tmp_path):
    (tmp_path / "a.csv").write_text("a,b,c\nx,1,2\n\na,b,c\ny,3,4\nTotal,4,6\n")
    reader = TableReader()
    reader.sheets(tmp_path / "a.csv")
    assert reader.log.table().value[["entry", "rows", "detail"]].to_numpy().tolist() == [
        ["read", 5, ""],
        ["used", 2, ""],
        ["left out", 1, "empty row (first at row 3)"],
        ["left out", 1, "repeated header (first at row 4)"],
        ["left out", 1, "total row (first at row 6)"],
    ]


@given(st.binary(max_size=200) | st.text(',;"\t\r\n a1.#', max_size=80).map(str.encode))
def test_any_bytes_give_a_table_or_a_message(tmp_path_factory, content):
    path = tmp_path_factory.mktemp("fuzz") / "a.csv"
    path.write_bytes(content)
    try:
        [sheet] = TableReader().sheets(path)
    except InputError as error:
        assert "a.csv" in str(error)
    else:
        assert sheet.account.used == len(sheet.cells) > 0
        for column in sheet.cells:
            assert len(sheet.numbers(column)) == len(sheet.dates(column)) == len(sheet.cells)
