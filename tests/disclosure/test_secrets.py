"""Secrets planted in the example of every analysis reach no file outside `private/`."""

import io
import re
import zipfile
import zlib
from itertools import combinations, cycle, islice, product

import numpy as np
import pandas as pd
import pytest

import textclust
from benchmarks.simulated.latent import burnout_survey
from textclust.analyses import ANALYSES
from textclust.options import each
from textclust.study.examples import copy_example
from textclust.study.file import read_study
from textclust.study.running import carry_out
from textclust.study.settings import settings_of

GIVEN, FAMILY = ["Marisol", "Henrik", "Priyanka", "Tobias"], ["Okonkwo", "Lindqvist", "Ferreira"]
NAMES = [f"{given} {family}" for given, family in product(GIVEN, FAMILY)]
SAID = (
    " I asked Ms Kowalczyk about the wombat. Write to zq.hidden@example.org, student id s7391846."
)
SECRETS = {
    "a name in a column": "|".join([*GIVEN, *FAMILY]),
    "an id in a column": r"zx44\d{6}",
    "a name in a text": "Kowalczyk",
    "an id or address in a text": r"7391846|zq\.hidden",
    "a lone category": "Narcolepsy",
    "a pair's value": r"\b8,?765\.4",
    "somebody who is only in the profiles": "Vasquez",
    "a small class's comment": "quokka",
    "a small class's figure": r'"course": "TINY1"[^}]*\d\.\d',
}
QUICK = {
    "stability": False,
    "model": "none",
    "max_classes": 6,
    "vectors": lambda words: np.array(
        [np.random.default_rng(zlib.crc32(word.encode())).normal(size=8) for word in words]
    ),
}


def table_in(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def prose_in(table):
    spaces = {name: texts[texts != ""].str.count(" ") for name, texts in table.items()}
    return [name for name in table if (spaces[name] > 5).mean() > 0.2]


def plant_in_table(path, options):
    table = table_in(path)
    for name in prose_in(table):
        table.loc[table.index[table[name] != ""][::10], name] += SAID
    table["Sent in by"] = list(islice(cycle(NAMES), len(table)))
    table["Lanyard"] = [f"zx44{number * 7919 % 10**6:06}" for number in range(len(table))]
    if {"course", "teacher"} <= set(table) & set(type(options).model_fields):
        # Two students rate three teachers each, and no header says who is who.
        small = table[:6].assign(course="TINY1", teacher=[*"xyzxyz"])
        small[["Sent in by", "Lanyard"]] = ""
        small[prose_in(table)] = "The quokka sessions were far too long for the two of us."
        table = pd.concat([table, small]).rename(columns={"teacher": "Taken with"})
    table.to_csv(path, index=False)


def plant(options, folder):
    """In all the input. What is known of the members goes by the ids of the example's labels."""
    for setting in settings_of(type(options)):
        if setting.kind == "files":
            for given in each(getattr(options, setting.name)):
                for path in sorted(given.iterdir()) if given.is_dir() else [given]:
                    if path.suffix == ".csv":
                        plant_in_table(path, options)
                    elif path.suffix == ".txt":
                        text = path.read_text("utf-8").rstrip()
                        path.write_text(text + SAID, "utf-8")
    ids = table_in(options.profiles or options.labels).iloc[:, [0]]
    profiles = ids.assign(Condition=list(islice(cycle(["none", "some"]), len(ids))))
    profiles.loc[0, "Condition"] = "Narcolepsy"
    for seed in range(30):  # A variable is shown only if its pair is in different groups.
        pair = np.random.default_rng(seed).choice(len(ids), 2, replace=False)
        profiles.loc[pair, f"Income {seed}"] = [8765.41, 8765.47]
    profiles.loc[len(ids)] = ["Ines Vasquez", "some", *[None] * (profiles.shape[1] - 2)]
    profiles.to_csv(folder / "known.csv", index=False)
    return {"profiles": folder / "known.csv"}


def texts_of(name, content):
    yield name, name
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for inner in archive.namelist():
                yield from texts_of(f"{name}/{inner}", archive.read(inner))
    else:
        yield name, content.decode(errors="ignore")


def found_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        (secret, name)
        for path in paths
        if path.parts[0] != "private"
        for name, text in texts_of(path.as_posix(), (folder / path).read_bytes())
        for secret, pattern in SECRETS.items()
        if re.search(pattern, text, re.IGNORECASE)
    }


@pytest.mark.parametrize("analysis", ANALYSES)
def test_no_secret_leaves_with_the_report(analysis, tmp_path):
    options = read_study(copy_example(analysis, tmp_path))
    changes = {name: value for name, value in QUICK.items() if name in type(options).model_fields}
    changes |= plant(options, tmp_path) | {"out": tmp_path / "out"}
    has_text = any(b"wombat" in path.read_bytes() for path in tmp_path.rglob("*.*"))
    carry_out(options.model_copy(update=changes))
    assert found_in(tmp_path / "out") == set()
    # What was planted was read, and the search sees inside the workbook.
    workbook = "".join(dict(texts_of("", (tmp_path / "out/report.xlsx").read_bytes())).values())
    assert "Condition" in workbook
    assert ("wombat" in workbook) == has_text


@pytest.mark.parametrize("handouts", ["teacher", "class"])
def test_classes_breakdowns_and_handouts_keep_their_secrets(handouts, tmp_path):
    """Two students' answers are moved among a larger class's, and no file shows it."""

    def report(pair, out):
        others = ["Disagree" if pair == "Agree" else "Agree"] * 2
        classes = [
            (NAMES[0], "North", "The wombat was fine", ["Agree"] * 30 + ["Disagree"] * 10),
            (NAMES[1], "South", "Fine talks", ["Agree"] * 6 + others),
            (NAMES[2], "Narcolepsy", "The quokka talks", [pair] * 2),
        ]
        rows = [(*its, answer) for *its, answers in classes for answer in answers]
        forms = pd.DataFrame(rows, columns=["teacher", "campus", "comments", "Q1"])
        forms = forms.assign(course="A", year=2023, programme="Law")
        textclust.courses(forms, by="campus", handouts=handouts, themes=False, out=out)
        return {
            name: re.sub("[0-9a-f]{64}", "", text)
            for path in out.rglob("[!.]*.*")
            for name, text in texts_of(path.relative_to(out).as_posix(), path.read_bytes())
            if "docProps" not in name
        }

    first, second = report("Agree", tmp_path / "a"), report("Disagree", tmp_path / "b")
    assert first == second  # So no sum or difference of figures gives the pair's answers.
    # The course is large, so its comments are listed, without their class.
    assert {secret for secret, _ in found_in(tmp_path / "a")} == {"a small class's comment"}
    pages = [text for name, text in first.items() if name.startswith("private/handouts/")]
    assert len(pages) == 1  # The second class shares its figure with the pair's.
    assert [secret for secret in ("quokka", NAMES[2]) if secret in "".join(pages)] == []
    assert all(word in "".join(pages) for word in ("wombat", NAMES[0]))
    assert textclust.load(tmp_path / "a").tables["breakdowns"]["value"].tolist() == ["North"]


def given_away(forms, result):
    """The sets of under 5 people whose answers to Q1 follow from sums of what is shown."""
    cells = forms.dropna().groupby(["section", "campus", "mode"], as_index=False).size()
    classes = result.tables["classes"].dropna(subset="Q1")
    # In these tests, a class that includes a small one is the whole course.
    sections = classes["section"][classes["note"].isna()]
    values = result.tables["breakdowns"].query("paragraph == 'Q1'")[["by", "value"]].to_numpy()
    known = [cells["size"] > 0, *(cells["section"] == section for section in sections)]
    known = np.array([*known, *(cells[by] == value for by, value in values)], dtype=float)
    rank = np.linalg.matrix_rank
    few = [*cells.index[cells["size"] < 5]]
    sets = ([*some] for count in range(1, 5) for some in combinations(few, count))
    return [
        some
        for some in sets
        if cells["size"][some].sum() < 5 and rank(np.delete(known, some, axis=1)) < rank(known)
    ]


@pytest.mark.parametrize(
    ("pair", "others"),
    [
        # North less Day would be the pair.
        ("1 North Late", ["1 North Day", "1 South Late"]),
        # So would North and Day less class 1.
        ("2 North Late", ["1 North Late", "1 South Day", "2 South Late", "3 South Late"]),
        # Few of class 3 answered, so class 2 is hidden too. North less class 1 would be the pair.
        ("3 North Day", ["1 North Day", "1 North Day", "2 South Day"]),
    ],
)
def test_breakdowns_cannot_be_subtracted_from_each_other_or_from_classes(pair, others, tmp_path):
    rows = [(*cell.split(), answer) for cell in others for answer in ["Agree", "Disagree"] * 5]
    rows += [(*pair.split(), answer) for answer in ["Agree"] * 2 + [None] * 4]
    forms = pd.DataFrame(rows, columns=["section", "campus", "mode", "Q1"])
    forms = forms.assign(course="A", year=2023, Q2="Agree")
    textclust.courses(forms, by=["campus", "mode"], read={"mode": "ignore"}, out=tmp_path)
    result = textclust.load(tmp_path)
    assert given_away(forms, result) == []
    # All six answered Q2, so nothing needs hiding there.
    shown = result.tables["breakdowns"].query("paragraph == 'Q2'")["value"]
    assert set(shown) == {*forms["campus"], *forms["mode"]}


@pytest.mark.parametrize("three_step", [False, True])
def test_latent_classes_keep_their_secrets(three_step, tmp_path):
    """A lone category in every role, and a class of two with its own values."""
    table = burnout_survey(300, seed=0).assign(Lanyard=[f"zx44{n:06}" for n in range(300)])
    for column in ("Condition", "Reason", "Clinic"):
        table[column] = ["Narcolepsy", *np.random.default_rng(len(column)).choice([*"ab"], 299)]
    table["Income"] = table["Debt"] = np.random.default_rng(0).normal(100, 10, 300).round(2)
    table.loc[1:2, ["Income", "Debt"]] = [[8765.41] * 2, [8765.47] * 2]
    options = {
        "id": "id",
        "covariates": ["Reason", "years"],
        "outcomes": ["Clinic", "Debt"],
        "stability": False,
    }
    result = textclust.cluster(
        table,
        method="lpa",
        k=3,
        scales={"tired": "exhaustion1..exhaustion3"},
        columns=["Condition", "Income", "absence"],
        three_step=three_step,
        out=tmp_path / "a",
        **options,
    )
    later = textclust.cluster(table, saved_model=tmp_path / "a", out=tmp_path / "b", **options)
    assert found_in(tmp_path / "a") == found_in(tmp_path / "b") == set()
    for found in (result, later):
        assert found.groups["size"].iloc[-1] == 2
        assert set(found.tables["effects"]["group"]) == {2}
        assert set(found.tables["outcomes"].dropna(subset="mean")["group"]) == {1, 2}
    assert re.search(SECRETS["a pair's value"], (tmp_path / "a/private/model.json").read_text())


@pytest.mark.parametrize("seed", range(6))
def test_no_sum_of_random_breakdowns_rests_on_few(seed):
    rng = np.random.default_rng(seed)
    cells = [*product("12", ["North", "South", "East"], ["Day", "Late"])]
    sizes = rng.choice([0, 1, 2, 3, 12], len(cells), p=[0.4, 0.1, 0.1, 0.1, 0.3])
    forms = pd.DataFrame(np.repeat(cells, sizes, axis=0), columns=["section", "campus", "mode"])
    forms = forms.assign(course="A", year=2023, Q1="Agree")
    result = textclust.courses(forms, by=["campus", "mode"], read={"mode": "ignore"})
    assert given_away(forms, result) == []


def test_a_rare_value_does_not_hide_another_column():
    """No cell of the East has 5 people, but 6 pairs differ in their campus alone."""
    cells = [*product(["North"] * 10 + ["East"] * 3, ["Day", "Late"])]
    forms = pd.DataFrame(cells, columns=["campus", "mode"]).assign(course="A", Q1="Agree")
    result = textclust.courses(forms, by=["campus", "mode"], read={"mode": "ignore"})
    assert result.tables["breakdowns"]["value"].tolist() == ["East", "North", "Day", "Late"]
