"""What is hidden from all input as it is read, so that no output can hold it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from textclust.analyses.interviews.options import ThemeOptions
from textclust.readers.tables import TableReader
from textclust.readers.transcripts.turns import Transcript
from textclust.readers.wordlists import KEY, read_entries
from textclust.text.masking import Masker, names_in_label


@dataclass(frozen=True)
class Privacy:
    pseudonyms: dict[str, str]
    """The user's key."""
    masker: Masker

    def within(self, one: Transcript) -> "Privacy":
        labels = {one.name, *(turn.speaker for turn in one.turns)}
        return Privacy(self.pseudonyms, self.masker.among((t.text for t in one.turns), labels))

    def speech(self, text: str) -> str:
        return self.masker.mask(text)

    def text(self, text: str) -> str:
        """For the user's own words: keywords, names of themes and attributes."""
        return self.masker.known(text)

    def speaker(self, label: str) -> str:
        """Zoom labels those who dial in with their number."""
        return self.text(label) if label.isdigit() and len(label) > 10 else self.name(label)

    def name(self, name: str) -> str:
        """For the names of files and columns."""
        return self.masker.label(name)


def read_key(options: ThemeOptions, reader: TableReader) -> Privacy:
    """What can be hidden before the transcripts are read."""
    pseudonyms: dict[str, str] = {}
    for entry in read_entries(options, "pseudonyms", reader, KEY, ragged=True):
        stated = entry.cells.get("pseudonym")
        pseudonym = stated or f"Person {len(pseudonyms) + 1}"
        name = " ".join([entry.word, *entry.cells.get("surname", "").split(",")]).strip()
        if pseudonyms.setdefault(name, pseudonym) != pseudonym and stated:
            reader.log.fault(f"{entry.place} gives a name a second pseudonym.", "pseudonyms")
    reader.log.raise_faults()  # Nothing more is read while it is open which names to hide.
    return Privacy(pseudonyms, Masker(names=pseudonyms, search=options.mask))


def with_people_in(
    transcripts: Sequence[Transcript], key: Privacy, keep: Iterable[str], search: bool
) -> Privacy:
    """The key, the speakers' labels and the files' names all tell who is meant in the texts."""
    keep = set(keep)
    labels = {turn.speaker for one in transcripts for turn in one.turns}
    labels.update(label for one in transcripts for label in (one.name, *one.introduced))
    spared = {word.casefold() for word in (*keep, *key.pseudonyms.values())}
    found = {name for label in labels for name in names_in_label(label)} if search else set()
    names = {name: "" for name in sorted(found) if name.casefold() not in spared}
    texts = (turn.text for one in transcripts for turn in one.turns)
    masker = Masker(texts, names | key.pseudonyms, keep=keep, numbered=True, search=search)
    return Privacy(key.pseudonyms, masker)
