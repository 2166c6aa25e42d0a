"""The service that every plugin has."""

import json
import threading
from typing import Any

from .._revision import Revision
from ..plugin import File, Outlook, SettingError
from ..trainer import Trainer
from . import plugin_pb2 as pb
from .faults import Mistake
from .schema import Schema
from .settings import decode
from .turns import Turns


class PluginService:
    """Owns the author's instance, which each Configure makes anew."""

    def __init__(self, schema: Schema, turns: Turns) -> None:
        self.schema = schema
        self.turns = turns
        self._revision = Revision(schema.plugin)
        if schema.kind != "generator":  # whose samples outlive its code
            self._revision.enforce()
        self._instance: Any = None
        self._setting_up = threading.Lock()
        self._set_up = False

    def configured(self) -> Any:
        """Return the instance, for a method that does no real work."""
        if self._instance is None and (problem := self._configure({}).problem):
            raise Mistake(f"it was called before Configure, and a setting {problem}")
        return self._instance

    def ready(self) -> Any:
        """Return the instance, after its setup."""
        instance = self.configured()
        with self._setting_up:
            if not self._set_up:
                self.turns.call_on_main_thread(instance.setup)
                self._set_up = True
        return instance

    def Describe(self, _: pb.Empty, context: object) -> pb.Schema:
        return pb.Schema(
            kind=self.schema.kind,
            type=self.schema.type,
            doc=self.schema.doc,
            revision=self._revision.digest,
            trains=issubclass(self.schema.plugin, Trainer),
            settings=[
                pb.Setting(
                    name=s.name,
                    type=s.type,
                    doc=s.doc,
                    default_json=s.default_json,
                    required=s.required,
                    operational=s.operational,
                    remote=s.remote,
                )
                for s in self.schema.settings
            ],
        )

    def Configure(self, settings: pb.Settings, context: object) -> pb.Configured:
        return self._configure(json.loads(settings.json) or {})

    def Expect(self, outlook: pb.Outlook, context: object) -> pb.Empty:
        instance = self.configured()
        decoded = Outlook(tuple(outlook.layers), outlook.reserve)
        self.turns.call(lambda: instance.expect(decoded))
        return pb.Empty()

    def Fetch(self, _: pb.Empty, context: object) -> pb.Empty:
        self.turns.call(self.configured().fetch)
        return pb.Empty()

    def _configure(self, given: dict[str, Any]) -> pb.Configured:
        try:
            values = self._decode(given)
            make = self.schema.plugin
            self._instance = self.turns.call_on_main_thread(lambda: make(**values))
        except SettingError as error:
            return pb.Configured(setting=error.setting, problem=error.problem)
        self._set_up = False
        self._revision.digested = [
            v.path for v in values.values() if isinstance(v, File)
        ]
        return pb.Configured()

    def _decode(self, given: dict[str, Any]) -> dict[str, Any]:
        values = {}
        for s in self.schema.settings:
            if s.name in given:
                try:
                    values[s.name] = decode(given[s.name], s.hint)
                except TypeError:
                    raise SettingError(s.name, f"must be of type {s.type}") from None
            elif s.required:
                raise SettingError(s.name, "is required")
        if unknown := given.keys() - values.keys():
            raise SettingError(min(unknown), "is not a setting of this plugin")
        return values
