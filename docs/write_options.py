"""Writes options.md from the declared options."""

from pathlib import Path

from textclust.analyses import ANALYSES
from textclust.options import Mark, Options
from textclust.study.settings import INPUT, Setting, settings_of
from textclust.wording import flag

INTRODUCTION = """# Options

Each option is a flag (`--pass-mark 18`), a key of [`study.toml`](reports.md#studytoml)
(`pass_mark = 18`), a keyword argument (`pass_mark=18`) and a field of the page. On the command line
a list is its values with spaces between them (`--columns age mark`), pairs are `name=value`, and a
switch that is on by default goes off with `--no-NAME`. A list value that starts with a hyphen is
written `--missing=-99`.
"""


def row(setting: Setting) -> str:
    name = setting.name if setting.name == INPUT or not setting.is_typed else flag(setting.name)
    takes = ", ".join(setting.choices) or setting.kind
    if not setting.is_typed:
        takes = "Python only" if Mark.PYTHON in setting.marks else "study.toml or Python"
    default = setting.default if isinstance(setting.default, str | int | float) else ""
    if isinstance(default, bool):
        default = "on" if default else "off"
    return f"| `{name}` | {takes} | {default} | {setting.help} |"


def section(title: str, settings: list[Setting]) -> str:
    header = [f"## {title}\n", "| Option | Takes | Default | Meaning |", "|---|---|---|---|"]
    return "\n".join([*header, *map(row, settings)]) + "\n"


def page() -> str:
    shared = {(name, field.description) for name, field in Options.model_fields.items()}
    settings = {name: settings_of(analysis) for name, analysis in ANALYSES.items()}
    common = {s.name: s for its in settings.values() for s in its if (s.name, s.help) in shared}
    own = [
        section(name, [s for s in its if (s.name, s.help) not in shared])
        for name, its in settings.items()
    ]
    return "\n".join([INTRODUCTION, section("Every analysis", list(common.values())), *own])


if __name__ == "__main__":
    Path(__file__).with_name("options.md").write_text(page(), encoding="utf-8")
