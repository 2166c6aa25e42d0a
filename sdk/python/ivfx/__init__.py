"""All that the author of an ivfx plugin imports.

A plugin is a dataclass that derives from Generator, ValueFn, Trainer or Searcher.
Its fields are the settings of its block, and `serve` runs it:

    @dataclass
    class Brevity(ivfx.ValueFn):
        scale: float = 200.0
        "The length that scores one half."

        def score(self, prefixes: list[ivfx.Prefix]) -> list[float]:
            return [self.scale / (self.scale + len(p.text)) for p in prefixes]

    if __name__ == "__main__":
        ivfx.serve(Brevity)
"""

from ._serve import serve
from .generator import Form, Generator, Model, Prompt, Request, Token
from .plugin import File, ModelFiles, Operational, Outlook, Plugin, Remote, SettingError
from .searcher import PROMPT, Node, Searcher, Shape, Tree
from .trainer import Epoch, Example, Trained, Trainer
from .valuefn import Needs, Prefix, Score, Source, ValueFn

__all__ = [
    "PROMPT",
    "Epoch",
    "Example",
    "File",
    "Form",
    "Generator",
    "Model",
    "ModelFiles",
    "Needs",
    "Node",
    "Operational",
    "Outlook",
    "Plugin",
    "Prefix",
    "Prompt",
    "Remote",
    "Request",
    "Score",
    "Searcher",
    "SettingError",
    "Shape",
    "Source",
    "Token",
    "Trained",
    "Trainer",
    "Tree",
    "ValueFn",
    "serve",
]
