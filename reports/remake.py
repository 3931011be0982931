"""Writes the example reports and the README's pictures again."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from selenium import webdriver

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


def page_picture(studies: Path) -> None:
    serve = [sys.executable, "-m", "textclust", "serve", "--no-browser", "--studies", studies]
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for argument in ("--headless", "--no-sandbox", "--hide-scrollbars", "--window-size=1280,1250"):
        options.add_argument(argument)
    with (
        subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server,
        webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser,
    ):
        try:
            browser.implicitly_wait(120)
            browser.get(re.search(r"http\S+", server.stdout.readline())[0])
            for link in (
                "[action$=courses] [name=example]",
                "#match",
                ".heading nav a",
                "#more-files summary",
            ):
                browser.find_element("css selector", link).click()
            browser.find_element("css selector", ".plan")
            browser.execute_script("scrollTo(0, 0); document.activeElement.blur()")
            browser.save_screenshot(HERE / "page.png")
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        reports(Path(folder))
        workbook_picture(Path(folder))
        page_picture(Path(folder, "studies"))
