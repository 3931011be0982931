"""The user's names stay with their groups when a study is repeated."""

import json

import numpy as np
import pandas as pd
import pytest

import textclust

QUICK = {"k": 2, "stability": False}


@pytest.fixture
def write(tmp_path):
    """So many weak and strong students, as `weak0`... and `strong0`..."""

    def write(weak, strong, columns=("mark", "hours"), cohort=""):
        ids = [f"{cohort}weak{n}" for n in range(weak)]
        ids += [f"{cohort}strong{n}" for n in range(strong)]
        values = np.repeat([10, 90], [weak, strong]) + np.arange(len(ids)) % 5
        table = pd.DataFrame({"id": ids} | dict.fromkeys(columns, values))
        table.to_csv(tmp_path / "marks.csv", index=False)
        return tmp_path / "marks.csv"

    return write


def bearers(result):
    return set(result.members.query("name == 'Struggling'")["id"].str.rstrip("0123456789"))


@pytest.mark.parametrize(
    ("later", "expected"),
    [({}, "weak"), ({"cohort": "new"}, "newweak"), ({"columns": ("a", "b")}, "weak")],
)
def test_a_name_follows_its_group_to_another_number(write, tmp_path, later, expected):
    first = textclust.cluster(write(60, 40), names={"1": "Struggling"}, **QUICK)
    textclust.save(first, tmp_path / "one")
    (tmp_path / "one" / "result.json").unlink()
    assert "weak" not in (tmp_path / "one" / "study.toml").read_text("utf-8")
    write(56, 70, **later)
    again = textclust.run(tmp_path / "one" / "study.toml", tmp_path / "two")
    assert (bearers(first), bearers(again)) == ({"weak"}, {expected})
    assert any("followed that group to number 2" in sentence for sentence in again.summary)


def test_a_name_that_no_longer_fits_is_left_out_each_time(write, tmp_path):
    options = {"names": {"1": "Struggling"}, "out": tmp_path / "out", **QUICK}
    textclust.cluster(write(30, 20), **options)
    for _ in range(2):
        again = textclust.cluster(write(20, 30, ("a", "b"), "new"), **options)
        assert bearers(again) == set()
        assert any("'Struggling' no longer fits" in sentence for sentence in again.summary)
    options["names"] = {again.groups["name"][1]: "Struggling"}
    assert bearers(textclust.cluster(tmp_path / "marks.csv", **options)) == {"newweak"}


@pytest.mark.parametrize("has_marks", [True, False])
def test_names_typed_into_a_study_file_follow_too(write, tmp_path, has_marks):
    textclust.cluster(write(30, 20), out=tmp_path / "out", **QUICK)
    study, saved = tmp_path / "out" / "study.toml", tmp_path / "out" / "result.json"
    study.write_text(study.read_text("utf-8") + '[names]\n1 = "Struggling"\n', "utf-8")
    textclust.run(study)
    if not has_marks:
        content = json.loads(saved.read_bytes())
        del content["provenance"]["named"]
        saved.write_text(json.dumps(content), "utf-8")
    write(30, 40)
    assert bearers(textclust.run(study, tmp_path / "later")) == {"weak"}
