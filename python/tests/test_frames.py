import datetime
import traceback
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sqlparity

NAN = float("nan")
# Two values that a careless hand-over would make equal.
NEAR = {
    "decimal": pa.array([Decimal("1" * 28 + ".0000000001"), Decimal("1" * 28 + ".0000000002")], pa.decimal128(38, 10)),
    "nanos": pa.array([1, 2], pa.timestamp("ns")),
    "zoned": pa.array([1, 2], pa.timestamp("ns", "Europe/Berlin")),
    "nan": pa.array([NAN, None]),
    "large": pa.array([2**63 - 1, 2**63 - 2]),
    "empty": pa.array(["", None]),
    "nested": pa.array([{"a": [NAN]}, {"a": [None]}]),
}


class Stream:
    def __init__(self, table):
        self.__arrow_c_stream__ = table.__arrow_c_stream__


KINDS = {
    "arrow": lambda table: table,
    "stream": Stream,
    "polars": pl.from_arrow,
    "lazy": lambda table: pl.from_arrow(table).lazy(),
    "pandas": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    "duckdb": lambda table: duckdb.connect().from_arrow(table),
}


@pytest.mark.parametrize("kind", KINDS)
def test_types_survive(kind):
    source = pa.table({"id": [1, 2], **NEAR})
    target = pa.table({"id": [1, 2], **{name: values.take([0, 0]) for name, values in NEAR.items()}})
    result = sqlparity.table_diff(KINDS[kind](source), target, on="id")
    assert (result.complete, result.matching_count, result.changed_count) == (True, 1, 1)
    [row] = result.to_arrow().select(["changed_columns", "s__decimal"]).to_pylist()
    assert row == {"changed_columns": ",".join(NEAR), "s__decimal": NEAR["decimal"][1].as_py()}


def test_durations_compare_by_length():
    def frame(number, unit):
        return pa.table({"id": [1], "took": pa.array([[number]], pa.list_(pa.duration(unit)))})

    assert sqlparity.table_diff(frame(1, "s"), pl.from_arrow(frame(1000, "ms")), on="id").identical
    assert not sqlparity.table_diff(frame(1, "us"), pl.from_arrow(frame(1, "ms")), on="id").identical


def test_what_duckdb_would_round():
    query = "SELECT 1 AS id, (2::HUGEINT << 70) + {0} AS total, to_microseconds({0}) AS took"
    result = sqlparity.table_diff(duckdb.sql(query.format(1)), duckdb.sql(query.format(2)), on="id")
    assert result.to_arrow()["changed_columns"].to_pylist() == ["total,took"]


def test_a_pandas_index_is_data_unless_it_numbers_the_rows():
    frame = pd.DataFrame({"kg": [1.5, NAN]})
    assert sqlparity.table_diff(frame.set_axis([7, 9]), pl.DataFrame({"kg": [1.5, None]})).identical
    days = [datetime.date(2025, 1, day) for day in (1, 2, 3)]
    assert not sqlparity.table_diff(frame.set_axis(days[:2]), frame.set_axis(days[1:])).identical


def test_an_index_that_is_also_a_column():
    frame = pd.DataFrame({"id": [1, 2], "kg": [3, 4]})
    assert sqlparity.table_diff(frame.set_index("id", drop=False), frame, on="id").identical


def test_pandas_periods_and_intervals_keep_their_meaning():
    def frame(unit, closed):
        span = [pd.Interval(0, 1, closed), None]
        return pd.DataFrame({"id": [1, 2], "when": [pd.Period(ordinal=5, freq=unit), None], "span": span, "bin": pd.Categorical(span)})

    result = sqlparity.table_diff(frame("M", "left"), frame("D", "right"), on="id")
    assert result.to_arrow()["changed_columns"].to_pylist() == ["when,span,bin"]


@pytest.mark.parametrize("second", [datetime.datetime(2025, 1, 1, 9), pd.Timestamp(1)])
def test_times_are_not_cut_to_fit_a_column(second):
    first = pd.Timestamp(0) if isinstance(second, pd.Timestamp) else second.date()
    whole, cut = (pd.DataFrame({"at": pd.Series(values, dtype=object)}) for values in ([first, second], [first, None]))
    assert sqlparity.table_diff(cut, cut).identical
    with pytest.raises(sqlparity.Error, match="column at has dates or times"):
        sqlparity.table_diff(whole, cut)


def test_readers_that_were_used_up_are_not_identical():
    readers = [pa.table({"id": [number]}).to_reader() for number in (1, 2)]
    assert not sqlparity.table_diff(*readers).identical
    with pytest.raises(sqlparity.Error, match="read already"):
        sqlparity.table_diff(*readers)


def test_a_frame_against_a_table():
    with duckdb.connect("shop.duckdb") as db:
        db.sql("CREATE TABLE lots AS SELECT 1::BIGINT AS id")
    assert sqlparity.table_diff("lots", pl.DataFrame({"id": [1]}), db="shop.duckdb").identical


def test_a_librarys_error_is_not_repeated():
    class Remote:
        def __arrow_c_stream__(self, requested_schema=None):
            raise ConnectionError("no route to " + host)

    host = "db.internal"
    with pytest.raises(sqlparity.Error, match="raised ConnectionError") as error:
        sqlparity.table_diff(Remote(), Remote())
    assert host not in "".join(traceback.format_exception(error.value))
    with pytest.raises(sqlparity.Error, match="column mixed raised ArrowInvalid") as error:
        sqlparity.table_diff(pd.DataFrame({"mixed": [1, host]}), Remote())
    assert host not in str(error.value)


@pytest.mark.parametrize(("side", "state"), [([1], "usage"), (pd.DataFrame({"mixed": [1, "a"]}), "table_unreadable")])
def test_what_cannot_be_handed_over(side, state):
    with pytest.raises(sqlparity.Error, match="the target") as error:
        sqlparity.table_diff(pl.DataFrame({"id": [1]}), side)
    assert error.value.state == state


def test_a_spark_frame():
    """Spark is too heavy for the usual run, so this one is for whoever has installed it."""
    sql = pytest.importorskip("pyspark.sql")
    settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
    spark = sql.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    source = pa.table({"id": [1, 2], **{name: NEAR[name] for name in NEAR.keys() - {"nanos", "zoned"}}})
    source = source.append_column("at", pa.array([1, 2], pa.timestamp("us", "Europe/Berlin")))
    try:
        frame = spark.createDataFrame(source)
        assert sqlparity.table_diff(frame, source, on="id").identical
        result = sqlparity.table_diff(frame, source.take([0, 0]).set_column(0, "id", source["id"]), on="id")
        assert set(result.to_arrow()["changed_columns"][0].as_py().split(",")) == set(source.column_names) - {"id"}
    finally:
        spark.stop()
