"""Telling the user what was masked: how much in the summary, and what in `private/`."""

from collections import Counter
from dataclasses import replace

import pandas as pd

from textclust.result import PRIVATE, About, Result, Table
from textclust.text.masking import Masker
from textclust.wording import counted, listed

_NOUNS = {
    "name": ("mention of a name", "mentions of names"),
    "id": ("id or login", "ids or logins"),
    "e-mail": ("e-mail address", "e-mail addresses"),
    "phone": ("phone number", "phone numbers"),
}


def with_masked(result: Result, masker: Masker) -> Result:
    tables = {f"{PRIVATE}masked.xlsx": _masked(masker), f"{PRIVATE}names.xlsx": _key(masker)}
    tables = {name: table for name, table in tables.items() if len(table.value)}
    if not tables:
        return result
    totals: Counter[str] = Counter()
    for masked, times in masker.masked.items():
        totals[masked.kind] += times
    amounts = [counted(totals[kind], *nouns) for kind, nouns in _NOUNS.items() if totals[kind]]
    sentence = (
        f"Masked in the texts: {listed(amounts, most=4) if amounts else 'nothing'}. A name can be"
        " missed, so read the quotations before you pass them on."
    )
    result = replace(result, attachments={**result.attachments, **tables})
    return result.extended(summary=[sentence], last=True)


def _masked(masker: Masker) -> Table:
    rows = sorted((*masked, times) for masked, times in masker.masked.items())
    frame = pd.DataFrame(rows, columns=["written", "replacement", "kind", "times"])
    frame = frame.sort_values("times", ascending=False, kind="stable", ignore_index=True)
    note = "To keep one that is nobody's name, or a thinker's, give it to --keep-names."
    return Table("masked", "What was masked", frame, note, columns=list(frame), about=About.MEMBERS)


def _key(masker: Masker) -> Table:
    frame = pd.DataFrame(masker.key.items(), columns=["name", "pseudonym"])
    note = "Give this file as --pseudonyms to keep these when you add transcripts."
    return Table("names", "Key of names", frame, note, columns=list(frame), about=About.MEMBERS)
