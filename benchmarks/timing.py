"""Timing commands and calls, and laying the results beside their targets."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import psutil

from phraseo.files import open_binary, uncompressed_name

PHRASEO = shutil.which("phraseo", path=Path(sys.executable).parent) or "phraseo"


@dataclass(frozen=True)
class Timing:
    work: str
    seconds: float
    megabytes: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    wanted: float | None = None
    """How many times faster than the peer it should be."""

    @property
    def margin(self) -> float:
        """Under 1, it misses its target. Work with no target sorts last, slowest first."""
        if self.peer_seconds and self.wanted:
            return self.peer_seconds / self.seconds / self.wanted
        return 1e6 - self.seconds

    def row(self) -> str:
        memory = f"{self.megabytes:,.0f}" if self.megabytes else ""
        cells = [self.work, duration(self.seconds), memory, "", "", ""]
        if self.peer_seconds:
            cells[3] = f"{self.peer} {duration(self.peer_seconds)}"
            cells[4] = f"{self.peer_seconds / self.seconds:,.3g}"
            cells[5] = (
                f"{self.wanted:.3g}{'' if self.margin >= 1 else ' (missed)'}" if self.wanted else ""
            )
        return f"| {' | '.join(cells)} |"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def table(timings: Iterable[Timing]) -> str:
    """In Markdown, the worst gap first."""
    head = "| work | time | peak MB | peer | times faster | target |\n|---|--:|--:|---|--:|--:|"
    return "\n".join([head, *(each.row() for each in sorted(timings, key=lambda t: t.margin))])


def command(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes, polled, of a whole `phraseo` command."""
    with tempfile.TemporaryFile() as errors:
        start, peak = time.perf_counter(), 0
        line = [PHRASEO, *map(str, arguments)]
        process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            try:
                peak = max(peak, process.memory_info().rss)
            except psutil.NoSuchProcess:
                break
            time.sleep(0.004)
        seconds = time.perf_counter() - start
        if process.wait():
            errors.seek(0)
            sys.exit(f"{' '.join(line)} failed:\n{errors.read().decode()}")
    return seconds, peak / 1e6


def repeated(*arguments: object, runs: int = 3) -> tuple[float, float]:
    """The median run of a command that changes nothing."""
    return statistics.median_low(command(*arguments) for _ in range(runs))


def call(function: Callable[[], object], runs: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        function()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(runs))


def unpacked(files: Iterable[Path], folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for file in files:
        if not (target := folder / uncompressed_name(file)).exists():
            with open_binary(file) as source, target.open("wb") as copy:
                shutil.copyfileobj(source, copy)
    return folder
