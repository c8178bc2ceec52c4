"""Finds the program and runs it."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from ._errors import Error

SECONDS_TO_STOP = 10


@dataclass(frozen=True)
class Answer:
    body: dict[str, Any]
    # The result as "text", and as "html" and "sql" where it has those.
    formats: dict[str, str]
    exit_code: int


def find() -> Path:
    """Returns the program that was installed with this package, whatever the installer's layout. PATH may hold another version."""
    for root in Path(__file__).absolute().parents[1:6]:
        for program in (root / "bin/sqlparity", root / "Scripts/sqlparity.exe", root / "bin/sqlparity.exe"):
            if program.is_file():
                return program
    raise Error("internal_error", "the sqlparity program is not beside its Python package; install the package again")


def run(arguments: Sequence[str], environment: Mapping[str, str]) -> Answer:
    # The arguments go in on a pipe, where no other user sees them. Its closing stops the run, also if this process is killed.
    pipe = subprocess.PIPE
    with subprocess.Popen([find(), "--piped"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env={**os.environ, **environment}) as p:
        assert p.stdin and p.stdout
        try:
            p.stdin.write(json.dumps(arguments).encode())
            p.stdin.flush()
            lines = p.stdout.read().splitlines()
        except BaseException:
            try:
                p.communicate(timeout=SECONDS_TO_STOP)
            finally:
                p.kill()
            raise
    try:
        body = json.loads(lines[0], parse_float=exact)
        if not body["ok"]:
            raise Error(body["state"], body["message"])
        return Answer(body, json.loads(lines[1]), p.returncode)
    except (IndexError, ValueError):
        raise Error("internal_error", f"sqlparity ended with status {p.returncode} and no result; check the memory and disk") from None


def exact(digits: str) -> float | Decimal:
    """Gives a float, unless that would change the number."""
    return float(digits) if Decimal(repr(float(digits))) == Decimal(digits) else Decimal(digits)
