"""Merged cells, formulas, times, stray cells and the choice of a sheet."""

import datetime as dt
import io
import zipfile

import openpyxl
import pytest
from helpers import INPUTS
from python_calamine import CalamineWorkbook

from treecli.data.formats.opening import BufferedInput
from treecli.data.formats.workbook.xml import inspected
from treecli.data.options import ReadOptions
from treecli.data.reading.training import read_table
from treecli.data.schema import Kind
from treecli.support.errors import DataError, Notice

ROWS = [["x", "z", "y"], *([row % 3 + 0.5, row % 4, "ab"[row % 2]] for row in range(8))]


def workbook(rows=ROWS, merged=(), **cells):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    for cell_range in merged:
        book.active.merge_cells(cell_range)
    book.save(stream)
    return BufferedInput(stream.getvalue(), "file")


def archive(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return BufferedInput(stream.getvalue(), "file")


def edited(source, old, new):
    with zipfile.ZipFile(io.BytesIO(source.content)) as opened:
        return archive({name: opened.read(name).replace(old, new) for name in opened.namelist()})


def columns(source, **options):
    table = read_table(source, ReadOptions(**options))
    return {
        a.name: [a.values[v] if a.is_nominal and v >= 0 else v for v in table.column(position).tolist()]
        for position, a in enumerate(table.schema.attributes)
        if a.kind is not Kind.STRING
    }


def test_a_merged_cell_fills_its_range():
    assert columns(INPUTS / "merged.xlsx")["x"] == ["north"] * 20 + ["south"] * 20
    found = columns(workbook(merged=["A2:B3", "C7:C9"]))
    assert (found["x"][:3], found["z"][:3], found["y"][4:]) == ([0.5, 0.5, 2.5], [0.5, 0.5, 2], list("abbb"))


def test_merged_titles_and_notes_are_not_rows():
    rows = [["Our sales"], *ROWS, [], ["Taken from our own books"]]
    assert columns(workbook(rows, ["A1:C1", "A12:C12"])) == columns(workbook())


def test_merged_cells_of_an_ods_file():
    def cell(text, spans=""):
        return f'<table:table-cell office:value-type="string" {spans}><text:p>{text}</text:p></table:table-cell>'

    rows = [cell("x") + cell("y"), cell("p", 'table:number-rows-spanned="2"') + cell("a")]
    rows += ["<table:covered-table-cell/>" + cell("b"), cell("q") + cell("b")]
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    body = f'<office:spreadsheet><table:table table:name="S">{table}</table:table></office:spreadsheet>'
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>",
    }
    assert columns(archive(files)) == {"x": list("ppq"), "y": list("abb")}


def test_formulas_without_saved_values_are_named():
    with pytest.raises(DataError, match="line 2: the formulas in 'x' have no saved values"):
        read_table(INPUTS / "formulas.xlsx")
    assert list(columns(INPUTS / "formulas.xlsx", ignore=("x",))) == ["z", "y"]
    source = edited(workbook(B3="=A3*2"), b"<v/>", b"<v />")
    for unsaved in (source, edited(source, b"<v />", b""), edited(source, b"<v />", b"<v>0</v>")):
        with pytest.raises(DataError, match="line 3: the formulas in 'z'"):
            read_table(unsaved)
    assert columns(edited(source, b"<v />", b"<v>3</v>"))["z"][1] == 3
    calculated = edited(source, b'fullCalcOnLoad="1"', b"")
    assert columns(edited(calculated, b"<v />", b"<v>0</v>"))["z"][1] == 0
    assert len(read_table(edited(calculated, b'<c r="B3">', b'<c r="B3" t="str">'))) == 8  # its value is ""


def test_a_row_of_nothing_but_such_formulas_is_pointed_out():
    with pytest.warns(Notice, match="line 10: skipped a row of formulas"):
        assert columns(workbook(A10="=SUM(A2:A9)")) == columns(workbook())


def test_the_fullest_sheet_is_read():
    with pytest.warns(Notice, match="reading 'Sheet', the fullest of 2"):
        assert len(read_table(INPUTS / "notes-sheet.xlsx")) == 40


def test_times_and_durations_are_ordered():
    rows = [["clock", "span", "y"], *([dt.time(h, 30), dt.timedelta(hours=9 * h), "ab"[h > 2]] for h in range(6))]
    assert [a.kind for a in read_table(workbook(rows)).schema.attributes[:2]] == [Kind.TIME, Kind.TIME]
    for source in (workbook(rows), workbook([*rows, ["N/A", "N/A", "b"]])):
        found = columns(source)
        assert found["clock"][:6] == [(60 * h + 30) * 60_000 for h in range(6)]
        assert found["span"][:6] == [9 * h * 3_600_000 for h in range(6)]


@pytest.mark.parametrize("place", ["F20", "Z1048576", "XFD1048576", "XFD100"])
def test_a_stray_cell_is_skipped_and_takes_no_room(place):
    source = workbook(merged=["A2:A3"], **{place: "note"})
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(inspected(source.content)[0]))
    sheet = sheet.get_sheet_by_index(0, load_merged_cells=False)
    assert sheet.height * sheet.width < 2000
    with pytest.warns(Notice, match=f"line {place.lstrip('DFXZ')}: skipped 'note'"):
        assert columns(source) == columns(workbook(merged=["A2:A3"]))


def test_rows_far_below_the_table_keep_their_lines():
    assert len(read_table(INPUTS / "stray-cell.xlsx")) == 20
    with pytest.raises(DataError, match="line 900000: 'soon'"):
        read_table(workbook(A900000="soon", B900000=1, C900000="a"), ReadOptions(numeric=("x",)))


def test_a_table_away_from_the_corner_keeps_its_places():
    rows = [[], [], *([None, None, *row] for row in ROWS)]
    assert columns(workbook(rows, ["C4:C6"])) == columns(workbook(merged=["A2:A4"]))
    with pytest.raises(DataError, match="line 5: the formulas in 'z'"):
        read_table(workbook(rows, D5="=1+1"))


def test_a_formatted_empty_cell_beyond_a_stray_one_is_no_column():
    book, stream = openpyxl.load_workbook(io.BytesIO(workbook(Z900000="note").content)), io.BytesIO()
    book.active["ZZ5"].number_format = "0.00"
    book.save(stream)
    with pytest.warns(Notice, match="skipped 'note'"):
        assert columns(BufferedInput(stream.getvalue(), "file")) == columns(workbook())
