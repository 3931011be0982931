"""What release 0.1.0 stored still opens whole.

The archive holds files that it wrote for its own examples (for `competency`, the first twelve
teachers), and for each analysis a study that sets its options. Never write them again.
"""

import json
import tarfile
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

import textclust
from textclust.analyses import pipeline
from textclust.readers.log import ImportLog
from textclust.study.examples import copy_example
from textclust.study.file import read_study, study_text

ANALYSES = ["courses", "interviews", "keywords", "usage"]
ANALYSES += ["classrooms", "competency", "cluster", "score"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(Path(__file__).with_name("release-0.1.0.tar.xz")) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


def holds(new, old):
    """Whether `new` has everything in `old`. It may have further keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("analysis", ANALYSES)
def test_a_result_is_saved_again_with_all_that_it_had(stored, analysis, tmp_path):
    textclust.save(textclust.load(stored / analysis), tmp_path)
    old, new = (json.loads((f / "result.json").read_bytes()) for f in (stored / analysis, tmp_path))
    assert [key for key in old if key != "format" and not holds(new[key], old[key])] == []


@pytest.mark.parametrize("analysis", ANALYSES)
def test_every_option_of_a_study_keeps_its_value(stored, analysis):
    path = stored / analysis / "every-option.toml"
    options = read_study(path).model_dump(exclude_unset=True)
    old, new = map(
        tomllib.loads, [path.read_text("utf-8"), study_text(analysis, options, path.parent)]
    )
    assert [key for key in old if key != "format" and not holds(new.get(key), old[key])] == []


@pytest.mark.parametrize("analysis", ANALYSES)
def test_a_reports_study_reads_its_files_without_a_question(stored, analysis, tmp_path):
    study = copy_example(analysis, tmp_path).parent / "report" / "study.toml"
    study.parent.mkdir()
    study.write_bytes((stored / analysis / "study.toml").read_bytes())
    log = ImportLog()
    known = pipeline.read(read_study(study), log)[1]
    assert log.inputs and not log.faults
    assert read_study(study).reads_labels or len(known.labels)


@pytest.mark.parametrize("file", ["network.bif", "network.dne"])
def test_a_network_gives_the_probabilities_that_it_gave(stored, file):
    folder = stored / "competency"
    now = textclust.competency(folder / "lessons.csv", network=folder / file).tables["posteriors"]
    then = textclust.load(folder).tables["posteriors"]
    both = then.merge(now, on=["id", "node", "state"], validate="1:1")
    assert len(both) == len(then) > 0
    np.testing.assert_allclose(both["probability_y"], both["probability_x"], atol=1e-9)


@pytest.mark.parametrize(
    ("analysis", "source"), [("keywords", "keywords.csv"), ("interviews", "transcripts")]
)
def test_a_corrected_workbook_is_a_codebook(stored, analysis, source, tmp_path):
    book = load_workbook(stored / analysis / "report.xlsx")
    book["Keywords"]["C4"] = "A theme of my own"
    book.save(tmp_path / "corrected.xlsx")
    rows = book["Keywords"].iter_rows(min_row=4, values_only=True)
    expected = pd.Series({row[0]: row[2] for row in rows if row[2]})
    result = getattr(textclust, analysis)(
        copy_example(analysis, tmp_path).with_name(source),
        codebook=tmp_path / "corrected.xlsx",
        stability=False,
        vectors=lambda words: np.random.default_rng(0).normal(size=(len(words), 8)),
        model="none",
    )
    found = result.members.set_index("id")["name"].reindex(expected.index)
    assert found.to_dict() == expected.to_dict()
