import json
import tomllib
import zipfile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import textclust
from textclust.analyses import ANALYSES
from textclust.study.examples import copy_example
from textclust.study.settings import settings_of


def upload(page, name, text, option="files"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator(f"#field-{option}").set_input_files(file)


def points(rows, prefix="r"):
    values = np.random.default_rng(0).normal(size=(rows, 2)) + 9 * (np.arange(rows)[:, None] % 2)
    frame = pd.DataFrame(values, columns=["x", "y"])
    return frame.assign(id=[f"{prefix}{row}" for row in range(rows)])


def start(page):
    page.get_by_role("button", name="Run the analysis").click()


def downloaded(page):
    expect(page.locator("#status")).to_have_text("Finished.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download all files").click()
    return zipfile.ZipFile(download.value.path())


def members(page):
    return json.loads(downloaded(page).read("result.json"))["members"]


def enter(page, setting, value):
    field = page.locator(f"[data-name={setting.name}]")
    control = page.locator(f"#field-{setting.name}")
    if setting.columns_of and setting.kind == "texts":
        control.click()
        for column in value:
            field.get_by_label(column, exact=True).check()
    elif setting.columns_of or setting.choices:
        control.select_option(value)
    elif setting.kind == "switch":
        control.set_checked(value)
    elif setting.kind == "pairs":
        control.fill("\n".join(f"{key}={item}" for key, item in value.items()))
    else:
        control.fill("\n".join(value) if isinstance(value, list) else str(value))


@pytest.mark.parametrize("analysis", ANALYSES)
def test_from_upload_to_download_as_the_command_does_it(tab, tmp_path, analysis):
    study = copy_example(analysis, tmp_path / "example")
    values = tomllib.loads(study.read_text(encoding="utf-8"))
    settings = [s for s in settings_of(ANALYSES[analysis]) if s.name in values and s.is_on_page]
    page = tab()
    page.get_by_label(f"{ANALYSES[analysis].title}: use my files").click()
    page.get_by_text("More options").click()
    for setting in sorted(settings, key=lambda setting: not setting.is_file):
        if setting.is_file:
            paths = [study.parent / name for name in np.atleast_1d(values[setting.name])]
            files = [
                file for path in paths for file in (path.iterdir() if path.is_dir() else [path])
            ]
            page.locator(f"#field-{setting.name}").set_input_files(files)
        elif values[setting.name] != setting.default:
            enter(page, setting, values[setting.name])
    start(page)
    textclust.run(study, tmp_path / "command")
    archive = downloaded(page)
    ours = json.loads(archive.read("result.json"))
    theirs = json.loads((tmp_path / "command/result.json").read_bytes())
    for part in ("members", "groups", "scores"):
        assert ours[part] == theirs[part]
    assert {"report.xlsx", "study.toml"} < set(archive.namelist())
    expect(page.frame_locator("iframe").locator("h1")).to_have_text(ours["title"])


def test_the_example_runs_in_one_click_by_keyboard(tab):
    page = tab()
    page.get_by_label(f"{ANALYSES['cluster'].title}: try the example").press("Enter")
    assert members(page)


def test_correct_a_wrongly_matched_column_and_run_again(tab, tmp_path):
    text = points(30).assign(pupil=[f"p{row}" for row in range(30)]).to_csv(index=False)
    page = tab("cluster")
    upload(page, "a.csv", text)
    expect(page.locator("#field-id option").first).to_have_text("Automatic: id")
    start(page)
    assert members(page)[0]["id"].startswith("r")
    page.locator("#field-id").select_option("pupil")
    expect(page.locator("#status")).to_contain_text("Run again")
    page.reload()
    expect(page.get_by_role("link", name="Download all files")).to_be_visible()
    start(page)
    assert members(page)[0]["id"].startswith("p")
    # The study file repeats the run from the folder where the user keeps the upload.
    (tmp_path / "a.csv").write_text(text)
    study = downloaded(page).extract("study.toml", tmp_path)
    assert textclust.run(study).members["id"][0].startswith("p")


def test_a_fault_stands_beside_the_field_that_fixes_it(tab):
    page = tab("cluster")
    upload(page, "a.csv", "id;x\n" + "".join(f"r{row};{row + 1},250\n" for row in range(20)))
    fault = page.locator("[data-name=decimal] .faults li").first
    expect(fault).to_contain_text("cell B2")
    expect(fault).to_be_visible()
    page.locator("#field-decimal").select_option("comma")
    expect(page.locator(".faults li")).to_have_count(0)
    start(page)
    assert len(members(page)) == 20


def test_cancel_a_run(tab):
    page = tab("cluster")
    upload(page, "large.csv", points(100_000).to_csv(index=False))
    start(page)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status")).to_contain_text("Cancelled")
    expect(page.locator("#result")).to_be_hidden()
    upload(page, "large.csv", points(20).to_csv(index=False))
    start(page)
    assert len(members(page)) == 20


def test_two_files_of_one_name_can_both_be_kept(tab):
    page = tab("cluster")
    page.on("dialog", lambda question: question.accept())
    for prefix in "ab":
        upload(page, "a.csv", points(10, prefix).to_csv(index=False))
    expect(page.locator(".uploads li")).to_contain_text(["a (2).csv", "a.csv"])
    start(page)
    assert len(members(page)) == 20


def test_two_tabs_at_once(tab):
    pages = {prefix: tab("cluster") for prefix in "ab"}
    for prefix, page in pages.items():
        upload(page, "same name.csv", points(30, prefix).to_csv(index=False))
    for page in pages.values():
        start(page)
    for prefix, page in pages.items():
        assert {member["id"][0] for member in members(page)} == {prefix}


def test_markup_shows_as_text(tab):
    markup = "<img src=x onerror=alert(1)>"
    page = tab("cluster")
    frame = points(20, markup).rename(columns={"x": markup})
    upload(page, f"{markup}.csv", frame.to_csv(index=False))
    expect(page.locator("#preview td").first).to_have_text(markup)
    expect(page.locator(".uploads li")).to_contain_text("img src=x onerror=alert(1)")
    start(page)
    report = page.frame_locator("iframe")
    expect(report.locator("td", has_text=f"{markup}0")).to_have_count(1)
    assert page.locator("img").count() == report.locator("img").count() == 0


def test_a_doubt_is_settled_with_one_click_and_a_role_with_its_list(tab):
    page = tab()
    page.get_by_label(f"{ANALYSES['courses'].title}: use my files").click()
    table = pd.DataFrame({"course": "A", "Zorp": [2022, 2023] * 5, "The aims were clear": "Agree"})
    upload(page, "a.csv", table.to_csv(index=False))
    page.get_by_role("button", name="Use Zorp=year").click()
    expect(page.locator(".faults li")).to_have_count(0)
    page.get_by_label("Role of Zorp").select_option("ignore")
    expect(page.locator("#field-read")).to_have_value("Zorp=year\nfiles:Zorp=ignore")
    start(page)
    study = tomllib.loads(downloaded(page).read("study.toml").decode())
    assert study["plan"][0]["columns"]["Zorp"] == "ignore"
