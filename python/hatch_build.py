"""Puts the program in the wheel, and tags the wheel for this machine."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PROGRAM = "sqlparity.exe" if os.name == "nt" else "sqlparity"
# The oldest that Go runs on.
MACOS = os.environ.get("MACOSX_DEPLOYMENT_TARGET", "12.0")


def platform_tag() -> str:
    # Python may be a universal build, and the program never is.
    name = f"macosx-{MACOS.split('.')[0]}.0-{platform.machine()}" if sys.platform == "darwin" else sysconfig.get_platform()
    return name.replace("-", "_").replace(".", "_")


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.work = tempfile.TemporaryDirectory()
        if unpacked := os.environ.get("SQLPARITY_ARCHIVE"):
            program = Path(unpacked, PROGRAM)
            build_data["extra_metadata"][str(Path(unpacked, "THIRD-PARTY-LICENSES.txt"))] = "THIRD-PARTY-LICENSES.txt"
        else:
            program = self.compile()
        build_data["shared_scripts"][str(program)] = PROGRAM
        build_data.update(pure_python=False, tag="py3-none-" + platform_tag())

    def compile(self) -> Path:
        go, program = shutil.which("go"), Path(self.work.name, PROGRAM)
        if go is None:
            raise SystemExit("building sqlparity from its source needs Go and a C compiler; install them, or install a built wheel")
        command = [go, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", str(program), "./cmd/sqlparity"]
        subprocess.run(command, cwd=self.root, env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": MACOS}, check=True)
        return program

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()
