import json
from pathlib import PureWindowsPath

import pytest
from pandas.testing import assert_frame_equal

EXECUTORS = "local-cluster[2,1,1024]"
"""Two executor processes of their own, on this machine."""


@pytest.fixture
def cluster(monkeypatch, unavailable):
    try:
        from pyspark.find_spark_home import _find_spark_home

        from textclust.events.spark import session
    except ModuleNotFoundError:
        unavailable("the spark extra is not installed")
    monkeypatch.setenv("SPARK_HOME", _find_spark_home())
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("SPARK_SCALA_VERSION", "2.13")
    monkeypatch.setenv("SPARK_TESTING", "1")  # Keeps the workers' files in a temporary folder.
    monkeypatch.setenv(
        "JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    )  # Starts sooner.
    with session(EXECUTORS) as engine:
        yield engine.spark


def test_spark_gives_the_same_features(log, reading, cluster, tmp_path):
    folder = tmp_path / "日志 [1]"
    folder.mkdir()
    log = log.replace({"Post created": 'Post "créé",\nhere'})
    text = "Log\n\n" + log[0::4].to_csv(index=False, sep=";") + "a;b;c;d;e;f;g;h;i;j\nsoon;Ann\n"
    (folder / "a.csv").write_bytes(
        (text + log[:1].to_csv(index=False, header=False, sep=";")).encode("utf-16")
    )
    log[1::4].assign(Time=log["Time"] + ":59").to_parquet(folder / "b.parquet")
    log[2::4].to_json(folder / "c.jsonl.gz", orient="records", lines=True)
    staff = log[:2].assign(**{"User full name": ["Tess Teacher", "Site Robot"], "Event name": "?"})
    acts = ["viewed the report 'overview' for the quiz", "enrolled the user with id '4'"]
    staff["Description"] = [f"The user with id '90' {act}." for act in acts]
    said = {"actor": {"name": "Vera Void"}, "timestamp": "2025-03-14T09:05:00Z"}
    void = [
        said | {"id": "a", "verb": {"id": "http://example.org/verbs/read"}},
        said | {"verb": {"id": "http://adlnet.gov/expapi/verbs/voided"}, "object": {"id": "a"}},
    ]
    (folder / "d.jsonl").write_text("\n".join(map(json.dumps, void)), "utf-8")
    staff = staff.rename(columns={"Event name": "Evento"})
    files = [folder, staff, log[3::4].assign(**{"User full name": "-"})]

    expected, accounts = reading(files)
    features, on_spark = reading(files, engine="spark", master=EXECUTORS)

    assert_frame_equal(features, expected)
    assert [(a.read, a.used) for a in on_spark] == [(a.read, a.used) for a in accounts]
    assert [account.used for account in accounts[3:5]] == [0, 0]
    assert accounts[0].read - accounts[0].used == 2
    assert len(cluster.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) == 1 + 2

    # Here too, since a cluster takes long to start: Hadoop finds a Windows path in its address.
    from textclust.events.spark import address_of

    address = address_of(PureWindowsPath(r"C:\My logs\日志 #1 50%25.csv"))
    uri = cluster._jvm.org.apache.hadoop.fs.Path(address).toUri()
    assert (uri.getScheme(), uri.getPath()) == ("file", "/C:/My logs/日志 #1 50%25.csv")
