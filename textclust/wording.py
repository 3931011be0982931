"""Small pieces of English that messages and reports share."""

import re
import shlex
from collections.abc import Iterable

INSTRUCTIONS = "How to fill it in"
"""The sheet of a template that holds no data."""


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `2,500 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    """`a, b and c`, or `a, b and 3 more` past `most` items."""
    words = [str(item) for item in items]
    if len(words) > most:
        return f"{', '.join(words[:most])} and {len(words) - most:,} more"
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def in_full(items: Iterable[object]) -> str:
    """Like `listed`, but never cut short: for a methods paragraph."""
    words = list(items)
    return listed(words, len(words))


def quoted(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    """Like `listed`, for users' own words."""
    return listed((f"'{item}'" for item in items), most, last)


def flag(option: str) -> str:
    """An option as it is typed on the command line."""
    return "--" + option.replace("_", "-")


def argument(text: str) -> str:
    """Text as it is typed on the command line, quoted so that a shell leaves it as it is."""
    if re.fullmatch(r"[\w.]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'
