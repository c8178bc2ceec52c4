"""Turns keyword arguments into flags, and tokens into environment variables."""

from __future__ import annotations

import difflib
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

from ._errors import Error

Text = str | int | float | os.PathLike[str]
# For a flag that can be repeated. A mapping stands for NAME=VALUE, and may have a list for a name.
Many = Text | Iterable[Text] | Mapping[str, Text | Iterable[Text]]
# A callable that needs an argument gets the audience.
Token = str | Callable[[], str] | Callable[[str], str]


class Tokens(TypedDict, total=False):
    token: Token | None
    """For SQL. A callable that takes an audience also serves the Fabric API and storage, where a side's address needs them."""
    fabric_token: Token | None
    storage_token: Token | None


class SideTokens(Tokens, total=False):
    source_token: Token | None
    target_token: Token | None


SQL = "https://database.windows.net/"
STORAGE = ("onelake://", "az://", "azure://", "abfs://", "abfss://", "wasb://", "wasbs://", ".dfs.", ".blob.", ".onelake.")
# Each token's variable, its audience, and the addresses that need it.
TOKENS: dict[str, tuple[str, str, tuple[str, ...]]] = {
    "token": ("SQL_ACCESS_TOKEN", SQL, ()),
    "source_token": ("SQLPARITY_SOURCE_TOKEN", SQL, ()),
    "target_token": ("SQLPARITY_TARGET_TOKEN", SQL, ()),
    "fabric_token": ("FABRIC_ACCESS_TOKEN", "https://api.fabric.microsoft.com", ("fabric://",)),
    "storage_token": ("STORAGE_ACCESS_TOKEN", "https://storage.azure.com", STORAGE),
}


def takes_audience(token: object) -> bool:
    return callable(token) and any(p.default is p.empty for p in inspect.signature(token).parameters.values())


def build(command: str, sides: Iterable[object], options: Mapping[str, Any], known: type) -> tuple[list[str], dict[str, str]]:
    """Returns a command line and its environment."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - known.__annotations__.keys():
        near = difflib.get_close_matches(name, known.__annotations__, n=1)
        raise Error("usage", f"there is no argument {name}; " + (f"did you mean {near[0]}?" if near else "each is named like a flag"))
    tokens = {name: given.pop(name) for name in TOKENS if name in given}
    for name in tokens.keys() & {"source_token", "target_token"}:
        given[name + "_env"] = TOKENS[name][0]
    arguments = [command]
    for name, value in given.items():
        repeats = known.__annotations__[name] == Many | None
        arguments += [f"--{name.replace('_', '-')}={text}" for text in (texts(name, value) if repeats else [one(name, value)])]
    arguments += ["--", *(one("a side", side) for side in sides)]
    return arguments, environment(tokens, " ".join(arguments).lower())


def environment(tokens: Mapping[str, Any], line: str) -> dict[str, str]:
    variables = {}
    for name, (variable, audience, schemes) in TOKENS.items():
        token = tokens.get(name)
        if token is None and takes_audience(tokens.get("token")) and any(scheme in line for scheme in schemes):
            token = tokens["token"]
        if token is None:
            continue
        text = token(audience) if takes_audience(token) else token() if callable(token) else token
        if not isinstance(text, str) or not text.strip():
            raise Error("usage", f"{name} gave no token; give its text, or a callable that returns that")
        variables[variable] = text
    return variables


def texts(name: str, value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{key}={text}" for key, each in value.items() for text in texts(name, each)]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [one(name, each) for each in value]
    return [one(name, value)]


def one(name: str, value: object) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if (isinstance(value, Iterable) and not isinstance(value, str)) or (
        type(value).__str__ is object.__str__ and not isinstance(value, int | float)
    ):
        raise Error("usage", f"{name} takes one text, number or path, not a {type(value).__name__}")
    return str(value)
