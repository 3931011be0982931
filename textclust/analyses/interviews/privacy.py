"""What is hidden from all input as it is read, so that no output can hold it."""

from dataclasses import dataclass

from textclust.analyses.interviews.options import ThemeOptions
from textclust.errors import InputError
from textclust.readers.tables import TableReader
from textclust.readers.wordlists import read_entries
from textclust.text.masking import mask_contacts, mask_contacts_in_name
from textclust.text.pseudonyms import Pseudonyms

NAMES = (
    *("name", "real name", "full name", "participant name", "first name", "given name", "original"),
    *("real", "nome", "姓名", "真名", "真实姓名", "原名"),
)
SURNAMES = ("surname", "last name", "family name", "cognome")
PSEUDONYMS = ("pseudonym", "alias", "replacement", "code", "id", "化名", "假名", "代号", "编号")


@dataclass(frozen=True)
class Privacy:
    pseudonyms: dict[str, str]
    replace: Pseudonyms
    mask: bool

    def text(self, text: str) -> str:
        text = mask_contacts(text) if self.mask else text
        return self.replace(text) if self.pseudonyms else text

    def speaker(self, label: str) -> str:
        """Zoom labels those who dial in with their number."""
        return self.text(label) if label.isdigit() and len(label) > 10 else self.name(label)

    def name(self, name: str) -> str:
        """For the names of files and columns."""
        name = mask_contacts_in_name(name) if self.mask else name
        return self.replace(name) if self.pseudonyms else name


def read_privacy(options: ThemeOptions, reader: TableReader) -> Privacy:
    pseudonyms: dict[str, str] = {}
    listed = read_entries(options.pseudonyms, reader, "pseudonyms", NAMES, PSEUDONYMS, ragged=True)
    for entry in listed:
        given = entry.under(PSEUDONYMS)
        if given is None and len(entry.rest) > 1:
            raise InputError(
                f"{entry.place} has more than a name and a pseudonym. Give each spelling a row, or"
                " head the columns 'name' and 'pseudonym'.",
                option="pseudonyms",
            )
        given = "".join(entry.rest) if given is None else given
        pseudonym = given or f"Person {len(pseudonyms) + 1}"
        name = f"{entry.word} {entry.under(SURNAMES) or ''}".strip()
        if pseudonyms.setdefault(name, pseudonym) != pseudonym and given:
            reader.log.fault(f"{entry.place} gives a name a second pseudonym.", "pseudonyms")
    privacy = Privacy(pseudonyms, Pseudonyms(pseudonyms), options.mask)
    reader.log.redact = privacy.name
    return privacy
