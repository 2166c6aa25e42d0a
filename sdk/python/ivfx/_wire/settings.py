"""Reads a plugin's settings from the fields of its dataclass."""

import ast
import dataclasses
import functools
import inspect
import json
import sys
import types
import typing
from dataclasses import MISSING
from itertools import pairwise
from typing import Any

from ..plugin import File, ModelFiles

TYPES: dict[object, str] = {
    str: "string",
    int: "int",
    float: "number",
    bool: "bool",
    list[str]: "list(string)",
    list[int]: "list(int)",
    list[float]: "list(number)",
    dict[str, str]: "map(string)",
    File: "file",
    ModelFiles: "model",
}


class Setting:
    """One attribute of the plugin's block."""

    def __init__(self, field: dataclasses.Field[Any], owner: type) -> None:
        hint = hint_of(field, owner)
        self.name = field.name
        self.doc = doc_of(field.name, owner)
        marks = getattr(hint, "__metadata__", ())
        self.operational = "operational" in marks
        self.remote = "remote" in marks
        self.hint = plain(hint)
        if self.hint not in TYPES:
            raise TypeError(
                f"the setting {self.name} cannot be of type {hint}; use str, int, float,"
                " bool, a list, dict[str, str], ivfx.File or ivfx.ModelFiles, or"
                " field(init=False) if it is no setting"
            )
        self.type = TYPES[self.hint]

        factory = field.default_factory
        default = field.default if factory is MISSING else factory()
        self.required = default is MISSING
        self.default_json = b""
        if self.required:
            return
        if self.hint not in (File, ModelFiles):
            # The host takes a zero for an absent value, so None and 0 would share scores.
            if default is None:
                raise TypeError(
                    f"give the setting {self.name} a default other than None"
                )
            self.default_json = json.dumps(default, allow_nan=False).encode()
        elif default is not None:
            raise TypeError(f"the only default for the file {self.name} is None")


def decode(value: Any, hint: Any) -> Any:
    """Convert from JSON, or raise TypeError."""
    shape = typing.get_origin(hint) or hint
    if shape in (File, ModelFiles):
        return shape(**value)
    if value is None:  # how the host writes an empty list or map
        return shape()
    if shape is float and type(value) is int:
        return float(value)
    if type(value) is not shape:
        raise TypeError
    if shape is list:
        return [decode(item, typing.get_args(hint)[0]) for item in value]
    if shape is dict:
        return {key: decode(item, str) for key, item in value.items()}
    return value


def plain(hint: Any) -> Any:
    """Return X for `X | None` or Annotated[X, …], and list[X] for typing.List[X]."""
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    optional = origin in (typing.Union, types.UnionType) and args[1:] == (
        types.NoneType,
    )
    if optional or origin is typing.Annotated:
        return plain(args[0])
    return origin[args] if origin in (list, dict) else hint


def settings_of(plugin: type[Any]) -> list[Setting]:
    # Without the mark, a field would silently be no setting.
    hints = inspect.get_annotations(plugin).values()
    marked = "__dataclass_fields__" in vars(plugin)
    if not marked and any("ClassVar" not in str(hint) for hint in hints):
        raise TypeError(f"{plugin.__name__} has fields, so mark it with @dataclass")
    fields = dataclasses.fields(plugin) if dataclasses.is_dataclass(plugin) else ()
    return [
        Setting(field, owner_of(field.name, plugin)) for field in fields if field.init
    ]


def owner_of(name: str, plugin: type) -> type:
    return next(c for c in plugin.__mro__ if name in inspect.get_annotations(c))


def hint_of(field: dataclasses.Field[Any], owner: type) -> Any:
    """Resolve one annotation, since those of other fields may be only for type checkers."""
    holder = types.SimpleNamespace(__annotations__={"hint": field.type})
    names = vars(sys.modules[owner.__module__])
    return typing.get_type_hints(holder, names, include_extras=True)["hint"]


@functools.cache
def body_of(owner: type) -> list[ast.stmt]:
    try:
        module = ast.parse(inspect.getsource(sys.modules[owner.__module__]))
    except (OSError, TypeError):  # it has no file
        return []
    classes = (n for n in ast.walk(module) if isinstance(n, ast.ClassDef))
    bodies = (c.body for c in classes if c.name == owner.__name__)
    return next(bodies, [])


def doc_of(name: str, owner: type) -> str:
    for pair in pairwise(body_of(owner)):
        match pair:
            case (
                ast.AnnAssign(target=ast.Name(id=target)),
                ast.Expr(value=ast.Constant(value=str(doc))),
            ) if target == name:
                return " ".join(doc.split())
    return ""
