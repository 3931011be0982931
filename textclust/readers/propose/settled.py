"""What is settled before any guess: the user's word, and the plan of an earlier run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from textclust.codes import folded
from textclust.options import each
from textclust.plan import IGNORE, Plan
from textclust.readers.layout import Layout
from textclust.readers.propose.draft import IDLE, Draft
from textclust.readers.propose.evidence import Column
from textclust.readers.sheet import Sheet
from textclust.wording import quoted


def entries_for_file(
    read: Mapping[str, str], file: str, option: str | None, roles: Iterable[str]
) -> Iterator[tuple[str, str, str]]:
    """The entries of `--read` that may concern a file: each one's key, name and role.

    Those for this file or input alone come last, and so overrule the others.
    """
    path, known = PurePosixPath(file), {folded(role): role for role in roles}
    scopes = dict.fromkeys([option or "files", path.stem, path.name, file])
    for scope in ("", *(f"{scope}:".casefold() for scope in scopes)):
        for key, text in read.items():
            name, colon, detail = text.partition(":")
            role = known.get(folded(name)) or known.get(folded(name).removesuffix("s"))
            if role and key.casefold().startswith(scope):
                yield key, key[len(scope) :].strip(), role + colon + detail.strip()


def chosen(options: object, layout: Layout) -> Iterator[tuple[str, str, str]]:
    """The columns that the short forms name: each one's option, its name and its role."""
    for option, role in layout.options.items():
        value = getattr(options, option, None) or ()
        yield from ((option, name, role) for name in ([value] if isinstance(value, str) else value))
    for source in each(getattr(options, "labels", None)):
        if isinstance(source, Path) and not source.exists():
            yield "labels", source.name, "label"


def first_draft(sheets: Sequence[Sheet], layout: Layout, options: Any, hints: Any) -> Draft:
    """Return a draft with the roles that the user and an earlier plan give."""
    draft = Draft(sheets, layout, options, hints)
    _apply_user_roles(draft)
    _apply_kept(draft, getattr(options, "plan", ()))
    draft.settled = set(draft.plan.columns)
    return draft


def _apply_user_roles(draft: Draft) -> None:
    read, account = getattr(draft.options, "read", {}), draft.sheet.account
    entries = entries_for_file(read, draft.sheet.grid.file, account.option, draft.layout.roles)
    short = (
        (f"{option}={name}", name, role)
        for option, name, role in chosen(draft.options, draft.layout)
    )
    for key, name, role in (*short, *entries):
        if key.startswith("labels=") and account.option not in ("files", "features"):
            continue
        column = draft.find(name)
        draft.user_roles[column.header if column else name] = role
        draft.ignores_rest |= (name, role) == ("*", IGNORE)
        if draft.give(column, role) or (name, role) == ("*", IGNORE):
            draft.log.heeded.add(key)
    for role in draft.layout.one:
        if len(columns := [column.header for column in draft.having(role)]) > 1:
            draft.ask(f"only one column can be the {role}, but {quoted(columns)} are.", "read")


def _apply_kept(draft: Draft, plans: Iterable[Plan]) -> None:
    """Take the roles of an earlier plan for this shape, unless an option now says otherwise."""
    shape = (draft.plan.input, draft.plan.layout, set(draft.columns))
    same = [plan for plan in plans if (plan.input, plan.layout, set(plan.columns)) == shape]
    if not same:
        return
    draft.kept = kept = max(same, key=lambda plan: draft.sheet.title in plan.files)
    draft.plan.settings, draft.plan.leave_out = dict(kept.settings), dict(kept.leave_out)
    listed = {role for _, _, role in chosen(draft.options, draft.layout)}
    filled = listed | {role for role in draft.layout.one if draft.column(role)}
    for header, column in draft.columns.items():
        if kept.role(header) not in draft.layout.roles:
            roles = quoted(draft.layout.roles, 30, "or")
            draft.ask(f"the plan gives '{header}' an unknown role. Use {roles}.", "plan")
        elif not (
            header in draft.user_roles or kept.role(header) in filled or _was_idle(kept, column)
        ):
            draft.give(column, kept.columns[header])


def _was_idle(kept: Plan, column: Column) -> bool:
    return kept.role(column.header) == IGNORE and kept.detail(column.header) in IDLE
