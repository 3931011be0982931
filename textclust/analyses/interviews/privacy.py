"""What is hidden from all input as it is read, so that no output can hold it."""

from dataclasses import dataclass

from textclust.analyses.interviews.options import ThemeOptions
from textclust.readers.tables import TableReader
from textclust.readers.wordlists import KEY, read_entries
from textclust.text.masking import mask_contacts, mask_contacts_in_name
from textclust.text.pseudonyms import Pseudonyms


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
    for entry in read_entries(options, "pseudonyms", reader, KEY, ragged=True):
        given = entry.cells.get("pseudonym")
        pseudonym = given or f"Person {len(pseudonyms) + 1}"
        name = " ".join([entry.word, *entry.cells.get("surname", "").split(",")]).strip()
        if pseudonyms.setdefault(name, pseudonym) != pseudonym and given:
            reader.log.fault(f"{entry.place} gives a name a second pseudonym.", "pseudonyms")
    reader.log.raise_faults()  # Nothing more is read while it is open which names to hide.
    privacy = Privacy(pseudonyms, Pseudonyms(pseudonyms), options.mask)
    reader.log.redact = privacy.name
    return privacy
