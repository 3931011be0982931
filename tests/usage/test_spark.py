import pytest
from pandas.testing import assert_frame_equal

EXECUTORS = "local-cluster[2,1,1024]"
"""Two executor processes of their own, on this machine."""


@pytest.fixture
def cluster(monkeypatch, unavailable):
    try:
        from pyspark.find_spark_home import _find_spark_home

        from textclust.readers.logs.spark import session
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
    log[1::4].to_parquet(folder / "b.parquet")
    log[2::4].to_json(folder / "c.jsonl.gz", orient="records", lines=True)
    files = [folder, log[3::4].assign(**{"User full name": "-"})]

    expected, accounts = reading(files)
    features, on_spark = reading(files, engine="spark", master=EXECUTORS)

    assert_frame_equal(features, expected)
    assert [(a.read, a.used) for a in on_spark] == [(a.read, a.used) for a in accounts]
    assert accounts[0].read - accounts[0].used == 2
    assert len(cluster.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) == 1 + 2
