"""A value function that fails to fetch, with the outlook that it was given."""

from dataclasses import dataclass

import ivfx


@dataclass
class Forecaster(ivfx.ValueFn):
    url: ivfx.Remote[str] = ""

    def setup(self) -> None:
        raise RuntimeError("it loaded")

    def expect(self, outlook: ivfx.Outlook) -> None:
        self.outlook = outlook

    def fetch(self) -> None:
        raise RuntimeError(f"heard {self.outlook}")

    def score(self, prefixes: list[ivfx.Prefix]) -> list[float]:
        return [0.5] * len(prefixes)


if __name__ == "__main__":
    ivfx.serve(Forecaster)
