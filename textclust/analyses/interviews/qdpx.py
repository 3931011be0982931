"""The coded transcripts as a REFI-QDA project, for NVivo, MAXQDA and ATLAS.ti."""

import hashlib
import io
import uuid
import zipfile
from itertools import count

import pandas as pd
from lxml import etree

from textclust.analyses.interviews.material import Material
from textclust.codes import tidied

NAMESPACE = "urn:QDA-XML:project:1.0"


LINE_ENDS = {"project.qdpx": "\n", "project-maxqda.qdpx": "\r\n"}
"""MAXQDA needs both characters and counts them as one, so no one file suits every program."""


def projects(material: Material, groups: pd.DataFrame, coded: pd.DataFrame) -> dict[str, bytes]:
    """Return the project files by name. Positions count Unicode code points from 0.

    Themes are codes, within their broader themes and above their subthemes.
    """
    writer = _Writer(material)
    root = etree.Element(
        f"{{{NAMESPACE}}}Project",
        name="Interview themes",
        origin="textclust",
        nsmap={None: NAMESPACE},
    )
    user = writer.add(_child(root, "Users"), "User", name="textclust").get("guid")
    codes = writer.codes(_child(_child(root, "CodeBook"), "Codes"), groups)
    parent = _child(root, "Sources")
    sources = [writer.add(parent, "TextSource", name=one.name) for one in material.interviews]
    for source in sources:
        source.set("plainTextPath", f"internal://{source.get('guid')}.txt")
    parts = coded[["theme", "subtheme"]].dropna().drop_duplicates().sort_values("subtheme")
    within = {
        name: writer.add(codes[theme], "Code", name=name, isCodable="true")
        for theme, name in parts.itertuples(index=False)
    }
    themes: dict[int, list[etree._Element]] = {}
    for at, theme, part in coded[["passage", "theme", "subtheme"]].itertuples(index=False):
        themes.setdefault(at, []).extend(
            [codes[theme], *([within[part]] if part in within else [])]
        )
    for at in sorted(themes, key=lambda at: material.passages[at].start):
        passage = material.passages[at]
        selection = writer.add(
            sources[passage.interview],
            "PlainTextSelection",
            name=passage.text[:60],
            startPosition=str(passage.start),
            endPosition=str(passage.start + len(passage.text)),
        )
        for code in themes[at]:
            coding = writer.add(selection, "Coding", creatingUser=user)
            _child(coding, "CodeRef").set("targetGUID", code.get("guid"))

    files = {"project.qde": etree.tostring(root, xml_declaration=True, encoding="utf-8")}
    texts = {
        f"sources/{source.get('guid')}.txt": interview.text
        for source, interview in zip(sources, material.interviews, strict=True)
    }
    return {
        name: _zipped(files | {path: t.replace("\n", end).encode() for path, t in texts.items()})
        for name, end in LINE_ENDS.items()
    }


class _Writer:
    """Gives out GUIDs that depend on the texts alone, so that a rerun writes the same file."""

    def __init__(self, material: Material) -> None:
        texts = "".join(interview.text for interview in material.interviews)
        self._numbers = count(int(hashlib.sha256(texts.encode()).hexdigest()[:31], 16))

    def add(self, parent: etree._Element, tag: str, **attributes: str) -> etree._Element:
        element = _child(parent, tag)
        element.set("guid", str(uuid.UUID(int=next(self._numbers), version=4)))
        for name, value in attributes.items():
            element.set(name, tidied(value) if name == "name" else value)
        return element

    def codes(self, parent: etree._Element, groups: pd.DataFrame) -> list[etree._Element]:
        broader = groups.get("broader_theme", pd.Series("", groups.index)).fillna("")
        parents = {
            name: self.add(parent, "Code", name=name, isCodable="true") if name else parent
            for name in dict.fromkeys(broader)
        }
        codes = []
        for above, name, keywords in zip(broader, groups["name"], groups["profile"], strict=True):
            code = self.add(parents[above], "Code", name=name, isCodable="true")
            _child(code, "Description").text = keywords
            codes.append(code)
        return codes


def _child(parent: etree._Element, tag: str) -> etree._Element:
    return etree.SubElement(parent, f"{{{NAMESPACE}}}{tag}")


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()
