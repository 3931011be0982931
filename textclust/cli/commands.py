"""The commands that are not analyses."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from textclust.analyses import ANALYSES
from textclust.cli.display import show_result, showing_progress
from textclust.errors import InputError
from textclust.study import examples, running
from textclust.study import file as study_file
from textclust.study.settings import INPUT, options_from
from textclust.wording import listed


def run(study: Path, /, *, out: Path | None = None) -> None:
    """Repeat the analysis that a study.toml describes.

    Args:
        study: The study file.
        out: Folder for the report, if not the one that the file names.
    """
    with showing_progress():
        result = running.run(study, out)
    show_result(result, Path(out or study_file.read_study(study).out or ""))


def demo(*, out: Path = Path("textclust-demo")) -> None:
    """Run every analysis on made-up examples.

    Args:
        out: Folder for the examples and their reports.
    """
    failures = []
    for name in examples.with_examples():
        try:
            run(examples.copy_example(name, out / name))
        except InputError as error:  # Without a network the other examples still run.
            failures.append(f"The {name} example did not run. {error}")
        print()
    print(f"Each folder in {out.resolve()} has made-up files to copy, and its report in 'report'.")
    if failures:
        raise InputError(*failures)


def check(
    *files: Path,
    analysis: Annotated[str | None, Parameter(name="--as")] = None,
    out: Path = Path(),
) -> None:
    """Show how files would be read, and write a study.toml to start from.

    Args:
        files: Data files, or a study.toml to check with all its options.
        analysis: The analysis to read them for. By default, the one that they suit.
        out: Folder for the study.toml.
    """
    from textclust.study import checking

    if analysis is not None and analysis not in ANALYSES:
        raise InputError(f"--as takes {listed(ANALYSES, last='or')}, not '{analysis}'.")
    is_study = len(files) == 1 and files[0].suffix.lower() == ".toml"
    if is_study:
        found = checking.check(study_file.read_study(files[0]))
    elif analysis:
        found = checking.check(options_from(ANALYSES[analysis], {INPUT: files}))
    else:
        found = checking.check_as_any(files)
    if found.log.accounts:
        print(f"Read as the main input of: textclust {found.options.analysis}")
        if not (analysis or is_study):
            print("--as chooses another analysis. Further files, such as exams, go in study.toml.")
        for file, entries in found.log.table().value.groupby("file", sort=False):
            print(f"\n{file}")
            for entry, rows, detail in entries.astype("str").fillna("").to_numpy()[:, 1:]:
                print(f"  {entry:<9}{rows:>9}  {detail}".rstrip())
        if not is_study:
            _write_study(study_file.study_text(found.options.analysis, found.study, out), out)
    if found.faults:
        raise InputError(*found.faults)


def _write_study(text: str, folder: Path) -> None:
    path = folder / study_file.NAME
    if path.exists():
        print(
            f"\n{path} exists and was left alone. A study file for this input would be:\n\n{text}"
        )
        return
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    print(f"\nWrote {path}. Add any options there, then: textclust run {path}")


def template(*, out: Path = Path("textclust-templates")) -> None:
    """Write blank workbooks to fill in.

    Args:
        out: Folder for the workbooks.
    """
    written = examples.write_templates(out)
    names = listed((path.name for path in written), most=20)
    print(f"Wrote {names} in {out.resolve()}." if written else f"{out} already has every template.")


def serve(*, port: int = 0, browser: bool = True) -> None:
    """Open a page in your browser that runs every analysis on this computer.

    Args:
        port: The port to listen on; 0 takes a free one.
        browser: Open the page, as well as printing its address.
    """
    from textclust.web.server import serve

    serve(port, browser)
