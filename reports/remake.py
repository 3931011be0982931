"""Writes the example reports and the README's pictures again."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

import textclust
from textclust.study.examples import copy_example

HERE = Path(__file__).parent
SHOWN = ("courses", "comments", "interviews", "usage", "classrooms", "competency")


def reports(scratch: Path) -> None:
    for name in SHOWN:
        textclust.run(copy_example(name, scratch / name))
        for ending in ("xlsx", "html"):
            shutil.copy(scratch / name / f"report/report.{ending}", HERE / f"{name}.{ending}")


def workbook_picture(scratch: Path) -> None:
    convert = ["soffice", "--headless", "--convert-to", "pdf", "--outdir", scratch]
    subprocess.run([*convert, HERE / "courses.xlsx"], check=True)
    first_page = ["pdftoppm", "-png", "-singlefile", "-r", "110", "-H", "1080"]
    subprocess.run([*first_page, scratch / "courses.pdf", HERE / "workbook"], check=True)


def page_picture(example: Path) -> None:
    serve = [sys.executable, "-m", "textclust", "serve", "--no-browser"]
    with (
        subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 860})
            page.goto(re.search(r"http\S+", server.stdout.readline())[0] + "courses")
            page.set_input_files("#field-files", example / "evaluations.csv")
            for option in ("paragraphs", "exams", "catalogue"):
                page.set_input_files(f"#field-{option}", example / f"{option}.csv")
            expect(page.locator("#preview details")).to_have_count(4, timeout=60_000)
            page.screenshot(path=HERE / "page.png")
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        reports(Path(folder))
        workbook_picture(Path(folder))
        page_picture(Path(folder, "courses"))
