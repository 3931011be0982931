"""A report's files, sorted by whom they are for."""

import io
import zipfile
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from textclust.disclosure.gate import is_private
from textclust.options import Audience, Options
from textclust.result import PRIVATE
from textclust.web.studies import files_in

_READERS = Audience("report.*", "For the report's readers", "The workbook, and the same as a page.")
_RESEARCHERS = Audience("*", "For researchers", "Data, figures, and what repeats the analysis.")
_OFFICE = Audience(
    f"{PRIVATE}*", "For the office only", "Real names and hidden figures. Do not pass these on."
)


@dataclass(frozen=True)
class Bundle:
    audience: Audience
    files: list[str]

    @property
    def is_private(self) -> bool:
        return is_private(self.audience.pattern)

    @property
    def has_archive(self) -> bool:
        """The key of names is in no archive, where it could be passed on unseen."""
        return len(self.files) > 2 and self.audience is not _OFFICE


def bundles(analysis: type[Options], folder: Path) -> list[Bundle]:
    """Return each file under the first audience that it matches, a private one if it is private."""
    found = [Bundle(a, []) for a in (*analysis.audiences, _READERS, _RESEARCHERS, _OFFICE)]
    names = (path.relative_to(folder).as_posix() for path in files_in(folder))
    for name in sorted(names, key=lambda name: not name.endswith(".xlsx")):
        fitting = (bundle for bundle in found if fnmatchcase(name, bundle.audience.pattern))
        next(b for b in fitting if b.is_private == is_private(name)).files.append(name)
    return [bundle for bundle in found if bundle.files]


def archive(folder: Path, bundle: Bundle) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name in bundle.files:
            zipped.write(folder / name, name)
    return content.getvalue()
