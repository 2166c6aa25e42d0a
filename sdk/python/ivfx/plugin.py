"""What the three kinds of plugin share: settings, and how their methods are called."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias, TypeVar

_T = TypeVar("_T")

Operational: TypeAlias = Annotated[_T, "operational"]
"""Marks a setting that cannot change results, so that changing it keeps what is stored."""

Remote: TypeAlias = Annotated[_T, "operational", "remote"]
"""Marks an operational setting that makes the model run elsewhere. Where a block gives
it, the host downloads all of the model but its weights."""


@dataclass(frozen=True)
class Outlook:
    """What a run will ask of a plugin."""

    layers: Sequence[int] = ()
    """Every layer that requests will ask a generator for, rising."""
    reserve: int = 0
    """Bytes of this plugin's GPU to leave free for the plugins that load after it."""


class Plugin:
    """The base of Generator, ValueFn and Searcher.

    Each field of the dataclass is a setting, explained by the docstring that follows
    it, and required unless it has a default. Its type is str, int, float, a list of one
    of those, bool, dict[str, str], File or ModelFiles.

    `__post_init__` may check the settings, and raise SettingError. It must be cheap,
    and read no file: `ivfx validate` runs it with nothing fetched.
    """

    concurrent: ClassVar[bool] = False
    """Whether methods may run in many threads at once, rather than take turns."""

    revision: ClassVar[str] = ""
    """If set, it must change whenever results would. It replaces a digest of the local
    source files that the plugin imports, and of its installed packages' versions."""

    def setup(self) -> None:
        """Load weights. It runs once, before the first real work, if there is any."""

    def expect(self, outlook: Outlook) -> None:
        """Take note of what is to come. It must be cheap, and load nothing.

        It precedes the first encode, generate, score or train. A generator's `setup`
        and `model` may come before it, since the default layer depends on the depth.
        """

    def fetch(self) -> None:
        """Download what a run needs besides the settings' files, which are on disk.

        `ivfx fetch` calls it, with no `setup`, on a machine that may have no GPU.
        """


class SettingError(ValueError):
    """Blames one setting, so that the host can show the user's line.

    The problem reads on from the name: SettingError("n", "must be at least 1").
    """

    def __init__(self, setting: str, problem: str) -> None:
        super().__init__(f"{setting} {problem}")
        self.setting = setting
        self.problem = problem


@dataclass(frozen=True)
class File:
    """A setting that names a file, locally or with hf://. The host fetches it."""

    path: str
    """Local and absolute. The file is there by the time of `setup`."""
    digest: str = ""

    def __fspath__(self) -> str:
        return self.path


class ModelFiles(File):
    """A setting that names a model: a folder or a GGUF file, locally or with hf://."""
