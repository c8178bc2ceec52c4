"""Writes tables.zip: small tables as Spark and delta-rs write them, and their rows as the same programs read them.

    pip install deltalake pyarrow delta-spark    # Spark needs Java 17
    python generate.py

The rows of tables/NAME at version N are in expected/NAME/N.parquet.
"""

import datetime
import decimal
import shutil
import tempfile
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from delta import DeltaTable as SparkTable
from delta import configure_spark_with_delta_pip
from deltalake import DeltaTable, QueryBuilder, write_deltalake
from pyspark.sql import SparkSession

ROWS = "SELECT id, concat('g', id % 2) AS grp, CAST(id * 3 AS INT) AS n FROM range({}, {})"
PLAIN = "(id LONG, grp STRING, n INT) USING delta"
MAPPED = [
    "INSERT INTO {t} VALUES (1, 'a', 10, struct(1, 'x'), array(struct(1, 2)), map('k', struct(5))), (2, NULL, 20, NULL, NULL, NULL)",
    "ALTER TABLE {t} RENAME COLUMN s.b TO c",
    "ALTER TABLE {t} RENAME COLUMN `the group` TO grp",
    "ALTER TABLE {t} DROP COLUMN n",
    "ALTER TABLE {t} ADD COLUMNS (n INT, s.d DATE, l.element.z STRING)",
    "INSERT INTO {t} VALUES (3, 'b', struct(2, 'y', DATE'2024-02-29'), array(struct(3, 4, 'z'), NULL), map('j', NULL), 30)",
]
MAPPED_TABLE = (
    "CREATE TABLE {t} (id LONG, `the group` STRING, n INT, s STRUCT<a: INT, b: STRING>, l ARRAY<STRUCT<x: INT, y: INT>>, m MAP<STRING, STRUCT<v: INT>>) "
    "USING delta PARTITIONED BY (`the group`) TBLPROPERTIES ('delta.columnMapping.mode' = 'MODE')"
)
# CHECKPOINT writes one, and removes the commits before it.
CHECKPOINTED = ["INSERT INTO {t} " + ROWS.format(0, 6), "DELETE FROM {t} WHERE id = 3", "CHECKPOINT", "DELETE FROM {t} WHERE id = 4"]
VECTORS = "'delta.enableDeletionVectors' = true"

SPARK_TABLES: dict[str, list[str]] = {
    "vectors": [
        f"CREATE TABLE {{t}} {PLAIN} PARTITIONED BY (grp) TBLPROPERTIES ({VECTORS})",
        "INSERT INTO {t} " + ROWS.format(0, 40),
        "INSERT INTO {t} VALUES (7, 'g1', 21), (8, 'g2', -1), (NULL, 'g2', 0), (50, 'g3', 1), (50, 'g3', 2)",
        "DELETE FROM {t} WHERE id IN (2, 3, 30)",
        "UPDATE {t} SET n = n + 1 WHERE id IN (4, 8)",
        "ALTER TABLE {t} ADD COLUMN note STRING",
        "INSERT INTO {t} VALUES (50, 'g3', 3, 'third'), (NULL, 'g0', 9, NULL), (60, 'g0', 0, 'new')",
        "RESTORE TABLE {t} TO VERSION AS OF 3",
    ],
    "mapped_by_name": [MAPPED_TABLE.replace("MODE", "name"), *MAPPED],
    "mapped_by_id": [MAPPED_TABLE.replace("MODE", "id"), *MAPPED],
    "widened": [
        "CREATE TABLE {t} (id INT, f FLOAT, d DATE, x DECIMAL(5, 2), b BYTE, s STRUCT<a: SHORT>, l ARRAY<INT>) USING delta TBLPROPERTIES "
        "('delta.enableTypeWidening' = true, 'delta.feature.timestampNtz' = 'supported')",
        "INSERT INTO {t} VALUES (1, 0.1, DATE'1999-12-31', 1.25, 7, struct(1), array(1, NULL))",
        *(
            "ALTER TABLE {t} ALTER COLUMN " + change
            for change in [
                "id TYPE LONG",
                "f TYPE DOUBLE",
                "d TYPE TIMESTAMP_NTZ",
                "x TYPE DECIMAL(22, 4)",
                "b TYPE DECIMAL(12, 1)",
                "s.a TYPE INT",
                "l.element TYPE LONG",
            ]
        ),
        "INSERT INTO {t} VALUES (5000000000, 0.1, TIMESTAMP_NTZ'2024-01-01 10:00:00.000001', 1.2345, 0.5, struct(70000), array(5000000000))",
    ],
    "partition_types": [
        "CREATE TABLE {t} (id LONG, seen TIMESTAMP, s STRING, i INT, d DATE, ts TIMESTAMP, ntz TIMESTAMP_NTZ, ok BOOLEAN, x DECIMAL(6, 2), f DOUBLE, bin BINARY) "
        "USING delta PARTITIONED BY (s, i, d, ts, ntz, ok, x, f, bin)",
        "INSERT INTO {t} VALUES (1, TIMESTAMP'2024-03-01 10:00:00.123456', 'a b/c=%*''é', -1, DATE'2024-02-29', TIMESTAMP'2024-03-01 10:00:00.5', "
        "TIMESTAMP_NTZ'2024-03-01 10:00:00', true, 1.5, 1e-7, X'410142')",
        "INSERT INTO {t} VALUES (2, TIMESTAMP'9999-12-31 00:00:00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)",
    ],
    "multipart_checkpoint": [f"CREATE TABLE {{t}} {PLAIN} PARTITIONED BY (grp) TBLPROPERTIES ({VECTORS})", *CHECKPOINTED],
    **{
        "v2_checkpoint_" + form: [
            f"SET spark.databricks.delta.checkpointV2.topLevelFileFormat = {form}",
            f"CREATE TABLE {{t}} {PLAIN} PARTITIONED BY (grp) TBLPROPERTIES ('delta.checkpointPolicy' = 'v2', {VECTORS})",
            *CHECKPOINTED,
        ]
        for form in ["json", "parquet"]
    },
    "commit_times": [
        f"CREATE TABLE {{t}} {PLAIN} TBLPROPERTIES ('delta.enableInCommitTimestamps' = true)",
        "INSERT INTO {t} " + ROWS.format(0, 2),
        "INSERT INTO {t} " + ROWS.format(2, 3),
    ],
    "variant": [
        "CREATE TABLE {t} (id LONG, v VARIANT) USING delta",
        """INSERT INTO {t} SELECT 1, parse_json('{"a": [1, 2.5]}') UNION ALL SELECT 2, parse_json('"text"') UNION ALL SELECT 3, NULL""",
    ],
}


def expected(root: Path, name: str, version: int) -> Path:
    path = root / "expected" / name / f"{version}.parquet"
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def save(spark: SparkSession, query: str, to: Path) -> None:
    spark.conf.set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
    with tempfile.TemporaryDirectory() as folder:
        spark.sql(query).coalesce(1).write.mode("overwrite").parquet(folder)
        shutil.copy(next(Path(folder).glob("*.parquet")), to)
    spark.conf.unset("spark.sql.parquet.outputTimestampType")


def write_with_spark(root: Path) -> None:
    builder = SparkSession.builder.master("local[1]")
    for key, value in {
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.codegen.wholeStage": "false",
        "spark.ui.enabled": "false",
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.databricks.delta.checkpoint.partSize": "2",
        "spark.databricks.delta.writeChecksumFile.enabled": "false",
    }.items():
        builder = builder.config(key, value)
    spark = configure_spark_with_delta_pip(builder).getOrCreate()
    for name, statements in SPARK_TABLES.items():
        path = root / "tables" / name
        log, table = path / "_delta_log", f"delta.`{path}`"
        for statement in statements:
            if statement != "CHECKPOINT":
                spark.sql(statement.replace("{t}", table))
                continue
            SparkTable.forPath(spark, str(path))._jdt.deltaLog().checkpoint()
        versions = sorted(int(commit.stem) for commit in log.glob("?" * 20 + ".json"))
        if "CHECKPOINT" in statements:
            versions = versions[-2:]
        for version in versions if name == "vectors" or len(versions) < 3 else [versions[1], versions[-1]]:
            save(spark, f"SELECT * FROM {table} VERSION AS OF {version}", expected(root, name, version))
        for version in range(versions[0]):
            (log / f"{version:020}.json").unlink()
    rows = spark.sql(
        "SELECT * FROM VALUES (1L, 'a b/c', DATE'2024-02-29', 7, 'x,\"y\"'), (2L, NULL, DATE'2024-03-01', 7, NULL), (3L, 'é', NULL, 10, 'z') AS t (id, s, d, i, note)"
    )
    rows.createTempView("rows")
    for form in ["parquet", "csv", "json"]:
        rows.write.partitionBy("s", "d", "i").option("header", True).format(form).save(str(root / "tables" / f"spark_{form}"))
    save(spark, "SELECT * FROM rows", expected(root, "spark_folder", 0))
    spark.stop()


def write_with_delta_rs(root: Path) -> None:
    path = root / "tables" / "delta_rs"
    moment = datetime.datetime(2024, 3, 1, 10, 0, 0, 123456)

    def rows(ids: list[int], region: str | None, **more: list[str]) -> pa.Table:
        same = {
            "ntz": moment,
            "ts": moment.replace(tzinfo=datetime.UTC),
            "price": decimal.Decimal("12.50"),
            "tags": ["a", None],
            "raw": b"\x00\xff",
        }
        return pa.table(
            {
                "id": ids,
                "region": pa.array([region] * len(ids), pa.string()),
                **{name: [value] * len(ids) for name, value in same.items()},
                **more,
            }
        )

    write_deltalake(path, rows([1, 2, 3], "north east/1%"), partition_by=["region"])
    write_deltalake(path, rows([4, 5], None), mode="append")
    DeltaTable(path).delete("id = 2")
    DeltaTable(path).create_checkpoint()
    write_deltalake(path, rows([6], "south", note=["added"]), mode="append", schema_mode="merge")
    DeltaTable(path).update({"price": "13"}, predicate="id = 4")
    write_deltalake(path, pa.table({"id": ["one"], "region": [1]}), mode="overwrite", schema_mode="overwrite", partition_by=["region"])
    for version in range(DeltaTable(path).version() + 1):
        read = QueryBuilder().register("t", DeltaTable(path, version=version)).execute("SELECT * FROM t").read_all()
        pq.write_table(pa.table(read), expected(root, "delta_rs", version), store_schema=False)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(Path(__file__).with_name("tables.zip"), "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        root = Path(folder)
        write_with_delta_rs(root)
        write_with_spark(root)
        for path in sorted(root.rglob("*")):
            if path.is_file() and path.suffix != ".crc":
                archive.write(path, path.relative_to(root))


if __name__ == "__main__":
    main()
