"""Files, folders and tables of texts, as transcripts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from textclust.codes import folded, tidied
from textclust.errors import InputError
from textclust.options import Source, Sources, each
from textclust.progress import track
from textclust.readers import formats
from textclust.readers.files import ending, files_at, files_below, read_text
from textclust.readers.log import Account
from textclust.readers.sheet import Sheet
from textclust.readers.tables import TableReader
from textclust.readers.transcripts import documents
from textclust.readers.transcripts.opening import speech_starts
from textclust.readers.transcripts.speakers import is_conversation, named_in
from textclust.readers.transcripts.turns import Turn, labelled, turns_of
from textclust.wording import quoted

UNREADABLE = (".doc", ".rtf", ".odt", ".pages", ".wps")
OPENING = "before the speech starts"
MOST_CHARACTERS = 100_000_000
TEXT = ("text", "transcript", "utterance", "response", "answer", "comment", "abstract", "content")
TEXT_ZH = ("文本", "内容", "访谈内容", "回答", "发言")
INTERVIEW = ("interview", "interview id", "file", "document", "interviewee", "participant")
INTERVIEW_ZH = ("访谈", "访谈编号", "受访者", "编号")
SPEAKER = ("speaker", "role", "说话人", "发言人", "角色")


@dataclass(frozen=True)
class Transcript:
    name: str
    file: str
    turns: tuple[Turn, ...]
    account: Account
    running: bool = True
    """Its turns are one conversation, unlike the rows of a table, which stand alone."""
    introduced: dict[str, str] = field(default_factory=dict)
    """The roles that its cover gives to names."""


@dataclass(frozen=True)
class TextColumns:
    """The user's names for the columns of a table of texts."""

    text: str | None = None
    interview: str | None = None
    speaker: str | None = None


def read_transcripts(
    sources: Sources,
    reader: TableReader,
    option: str,
    columns: TextColumns,
    other_inputs: Collection[Path] = (),
) -> list[Transcript]:
    """`other_inputs` may lie in the same folder, but are no transcripts."""
    paths, tables = _sorted_out(sources, option, {path.resolve() for path in other_inputs})
    found = list(_documents(reader.files(paths, documents.ENDINGS, option), reader, option))
    expected = (*TEXT, *TEXT_ZH, *INTERVIEW, *INTERVIEW_ZH, *SPEAKER)
    sheets = reader.sheets(tables, option, expect=expected)
    for sheet in sheets:
        found += _rows(sheet, columns, alone=len(sheets) == 1 and not paths)
    if sum(len(turn.text) for one in found for turn in one.turns) > MOST_CHARACTERS:
        raise InputError(
            f"The texts have more than the limit of {MOST_CHARACTERS:,} characters.", option=option
        )
    return found


def _sorted_out(sources: Sources, option: str, skip: set[Path]) -> tuple[list[Path], list[Source]]:
    """The documents and the tables. In a folder of documents, tables are about them."""
    paths: list[Path] = []
    tables: list[Source] = []
    for source in each(sources):
        if not isinstance(source, Path):
            tables.append(source)
            continue
        files = files_at(source, {*documents.ENDINGS, *formats.ENDINGS}, option)
        if source.is_dir():
            _refuse_unreadable(source, files, option)
            files = [f for f in files if f.resolve() not in skip and folded(f.stem) != "readme"]
            files = [f for f in files if ending(f) != ".json" or '"segments"' in read_text(f)]
        its = [file for file in files if ending(file) in documents.ENDINGS]
        paths += its
        tables += [] if its else files
    return paths, tables


def _refuse_unreadable(folder: Path, readable: list[Path], option: str) -> None:
    """Passing over such a file would lose an interview, unless it was saved again beside it."""
    saved = {file.with_suffix("") for file in readable}
    if lost := [f.name for f in files_below(folder, UNREADABLE) if f.with_suffix("") not in saved]:
        raise InputError(
            f"{quoted(sorted(lost))} in {folder.name or folder} cannot be read. Save each as docx"
            " or txt, or move it out of the folder.",
            option=option,
        )


def _documents(paths: list[Path], reader: TableReader, option: str) -> Iterator[Transcript]:
    stems = Counter(path.stem for path in paths)
    first_with: dict[str, Path] = {}
    texts = [labelled(documents.lines_of(path)) for path in track(paths, "Reading the transcripts")]
    for path, lines, start in zip(paths, texts, speech_starts(texts), strict=True):
        turns, unsaid = turns_of(lines[start:])
        if not turns:
            raise InputError(f"{path.name} holds no text.", option=option)
        file = path.name if stems[path.stem] == 1 else f"{path.parent.name}/{path.name}"
        account = reader.log.account(file, option, start + len(turns) + len(unsaid))
        account.leave_out(start, OPENING, (line.place for line, _ in lines[:start]))
        account.leave_out(len(unsaid), "heading", unsaid)
        if any(turn.speaker for turn in turns):
            account.layouts.append("transcript with speakers")
            reader.log.recognised |= option == "files"
        twin = first_with.setdefault("".join("".join(t.text for t in turns).split()), path)
        if twin == path:
            name = path.stem if stems[path.stem] == 1 else file
            yield Transcript(name, file, tuple(turns), account, True, named_in(lines[:start]))
        else:
            account.leave_out(len(turns), f"the same text as {twin.name}")


def _rows(sheet: Sheet, columns: TextColumns, alone: bool) -> Iterator[Transcript]:
    text = _text_column(sheet, columns.text)
    names = [name for name in (*INTERVIEW, *INTERVIEW_ZH, "id") if sheet.match([name]) != text]
    interview = sheet.find(names, chosen=columns.interview, option="interview")
    speaker = sheet.find(SPEAKER, chosen=columns.speaker, option="speaker")
    sheet.leave_out(sheet.text(text) == "", "no text")
    if sheet.cells.empty:
        raise InputError(f"{sheet.title} holds no text in column '{text}'.", option="text")
    blank = [""] * len(sheet.cells)
    cells = (sheet.text(column) if column else blank for column in (text, interview, speaker))
    turns: dict[str, list[Turn]] = defaultdict(list)
    for row, said, name, who in zip(sheet.cells.index, *cells, strict=True):
        name = name or (str(row - sheet.header_row) if alone else f"{sheet.title}, row {row}")
        lines = labelled(documents.plain_lines(said)) if "\n" in said and not who else []
        if is_conversation(within := turns_of(lines)[0]):
            turns[name] += [replace(turn, place=f"row {row}, {turn.place}") for turn in within]
        else:
            turns[name].append(Turn(tidied(who), f"row {row}", tidied(said)))
    for name, its in turns.items():
        yield Transcript(name, sheet.title, tuple(its), sheet.account, running=False)


def _text_column(sheet: Sheet, chosen: str | None) -> str:
    """The chosen one, one with a usual name, or the only one that holds sentences."""
    wordy = [c for c in sheet.columns if sheet.cells[c].astype(str).str.len().mean() > 30]
    only = wordy if len(wordy) == 1 else sheet.columns if len(sheet.columns) == 1 else []
    return sheet.require([*TEXT, *TEXT_ZH, *only], chosen=chosen, option="text")
