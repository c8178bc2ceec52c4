import os
import signal
import socket
import subprocess
import threading
from pathlib import Path

import nbclient
import nbformat
import polars as pl
import pytest
import sqlparity
from sqlparity import _arguments, _options
from sqlparity.testing import assert_equal


def test_one_version():
    assert subprocess.check_output(["sqlparity", "--version"], text=True).split() == ["sqlparity", sqlparity.__version__]


def test_print_shows_the_terminals_report(examples):
    sides = [examples / "data/dev/orders.csv", examples / "data/prod/orders.csv"]
    result = sqlparity.table_diff(*sides, on=["OrderId"], tolerance={"UnitPrice": 0.001}, limit=1, fail_on_diff=True)
    flags = ["--on", "OrderId", "--tolerance", "UnitPrice=0.001", "--limit", "1"]
    assert f"{result}\n" == subprocess.check_output(["sqlparity", "table-diff", *sides, *flags], text=True)
    assert (result.identical, result.exit_code, result.to_arrow().num_rows) == (False, 2, 6)
    with pytest.raises(TypeError):
        bool(result)


def test_the_page_is_isolated():
    page = sqlparity.table_diff(pl.DataFrame({"a": ['"></iframe><script>']}), pl.DataFrame({"a": ["b"]}))._repr_html_()
    assert 'sandbox="allow-scripts"' in page
    assert (page.count("</iframe>"), page.count("<script")) == (1, 0)


def test_data_diff(examples):
    result = sqlparity.data_diff(examples / "data/dev", examples / "data/prod", config=examples / "sqlparity.yaml")
    assert result.statuses == {"customers": "different", "orders": "different"}
    assert [table.to_arrow().num_rows for table in result.tables.values()] == [3, 6]
    assert "sqlparity-python" not in str(result) + str(result.tables)


def test_schemas(examples):
    dev, prod = examples / "warehouse/dev", examples / "warehouse/prod"
    result = sqlparity.schema_diff(dev, prod, fail_on_destructive=True)
    assert (result.identical, result.exit_code, len(result.changes), os.listdir()) == (False, 3, result.counts["total"], [])
    assert sqlparity.schema_diff(dev, prod, out="saved").script == Path("saved/deploy.sql").read_text()
    assert sqlparity.schema_diff(dev, dev).identical
    Path("v.sql").write_text("CREATE VIEW v AS SELECT a FROM dbo.gone")
    checked = sqlparity.check(".", exclude_schema="none", include="dbo.v")
    assert (checked.passed, checked.problems[0]["file"]) == (False, "v.sql")


@pytest.mark.parametrize(
    ("options", "state", "words"),
    [
        ({"on": "OrderNo"}, "column_missing", "OrderNo"),
        ({"ignore_columns": "a"}, "usage", "did you mean ignore_column"),
        ({"where": ["a", "b"]}, "usage", "where takes one"),
        ({"limit": "many"}, "usage", "limit"),
        ({"token": lambda: None}, "usage", "gave no token"),
    ],
)
def test_errors(examples, options, state, words):
    with pytest.raises(sqlparity.Error, match=words) as error:
        sqlparity.table_diff(*[examples / "data/dev/orders.csv"] * 2, **options)
    assert error.value.state == state


def test_tokens_go_in_the_environment():
    options = {"token": lambda audience: "for " + audience, "source_token": lambda: "other"}
    arguments, environment = _arguments.build("compare", ["a", "fabric://W/I"], options, _options.SchemaDiffOptions)
    assert arguments == ["compare", "--source-token-env=SQLPARITY_SOURCE_TOKEN", "--", "a", "fabric://W/I"]
    assert environment == {
        "SQL_ACCESS_TOKEN": "for https://database.windows.net/",
        "SQLPARITY_SOURCE_TOKEN": "other",
        "FABRIC_ACCESS_TOKEN": "for https://api.fabric.microsoft.com",
    }


def test_an_interrupt_stops_the_run_and_no_password_is_on_its_command_line(temporary):
    seen = {}

    def interrupt(server):
        seen["connection"], _ = server.accept()
        seen["processes"] = subprocess.check_output(["ps", "-A", "-ww", "-o", "ppid=,args="], text=True).splitlines()
        seen["modes"] = {path.stat().st_mode & 0o777 for path in temporary.iterdir()}
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    with socket.create_server(("127.0.0.1", 0)) as server, pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt, args=[server], daemon=True).start()
        sqlparity.table_diff(pl.DataFrame({"id": [1]}), "t", db=f"postgres://me:swordfish@127.0.0.1:{server.getsockname()[1]}/db")
    [child] = [line for line in seen["processes"] if line.split()[0] == str(os.getpid()) and "/sqlparity " in line]
    assert "swordfish" not in child
    assert seen["modes"] == {0o700}
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
    seen["connection"].close()


def test_assert_equal():
    frame = pl.DataFrame({"id": [1, 2], "kg": [1.0, 2.0]})
    other = frame.with_columns(kg=pl.Series([1.0, 2.5]))
    assert_equal(frame, frame.reverse())
    assert_equal(frame, other, on="id", max_diff=1)
    with pytest.raises(AssertionError, match="source and target differ in 1 row"):
        assert_equal(frame, other, on="id")
    with pytest.raises(AssertionError, match="could not be compared in full"):
        assert_equal(frame, frame, where="id > 5")


def test_the_notebook(examples):
    notebook = nbclient.execute(nbformat.read(examples / "notebook.ipynb", as_version=4))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert "<iframe" in outputs[0]["data"]["text/html"]
    assert "0 changed, 60 missing" in "".join(output.get("text", "") for output in outputs)
