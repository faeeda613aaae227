"""Time this version beside an earlier one, in one run.

    git worktree add EARLIER COMMIT
    python benchmarks/against_release.py DATA EARLIER WORK

Each version builds its own English lexicon in WORK. Methods are timed with the lexicon open, once
on each of some random expressions that occur in the corpus. The median is given.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

METHODS = {"count": 200, "find": 200, "profile": 60, "show": 60}
COMMANDS = ("find", "show", "variants", "score", "profile")
ASKED = 7


def time_methods(folder: str, file: str) -> None:
    """Runs in each version's own process."""
    from phraseo import Lexicon

    lexicon, times = Lexicon(folder), {}
    for kind, listed in json.loads(Path(file).read_bytes()).items():
        forms = iter(listed)
        for name, size in METHODS.items():
            method, options = getattr(lexicon, name), {"limit": 30} if name == "find" else {}
            seconds = []
            for _ in range(size):
                form, start = next(forms), time.perf_counter()
                method(form, **options)
                seconds.append(time.perf_counter() - start)
            times[f"`Lexicon.{name}`, {kind}"] = statistics.median(seconds)
    print(json.dumps(times))


def python(source: Path, *arguments: object) -> tuple[float, float, bytes]:
    """Seconds, peak megabytes and output."""
    line, start = [sys.executable, "-P", *map(str, arguments)], time.perf_counter()
    environment = os.environ | {"PYTHONPATH": str(source)}
    child = subprocess.Popen(
        line, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    output, (_, status, usage) = child.stdout.read(), os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(line)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1e3, output


def expressions(folder: Path) -> dict[str, list[str]]:
    from phraseo import Lexicon

    with Lexicon(folder) as lexicon:
        entries = [entry.form for entry in lexicon.entries() if lexicon.count(entry)]
        found = lexicon.discover(relation="verb-object", limit=3000)
        new = [each.expression for each in found if not lexicon.lookup(each.expression)]
    size, chance = sum(METHODS.values()), random.Random(20)
    return {"entries": chance.sample(entries, size), "no entries": chance.sample(new, size)}


def main(data: Path, earlier: Path, work: Path) -> None:
    versions = {work / "earlier": earlier, work / "now": Path(__file__).parents[1]}
    shutil.rmtree(work, ignore_errors=True)
    print("| work | earlier | now | times faster |\n|---|--:|--:|--:|")

    def row(name: str, before: float, now: float) -> None:
        shown = (
            f"{each * 1e3:.3g} ms" if each < 0.1 else f"{each:.2f} s" for each in (before, now)
        )
        print(f"| {name} | {' | '.join(shown)} | {before / now:.2f} |", flush=True)

    def both(*arguments: object) -> list[tuple[float, float, bytes]]:
        return [python(v, "-m", "phraseo", "-L", at, *arguments) for at, v in versions.items()]

    def once(name: str, *arguments: object) -> None:
        before, now = both(*arguments)
        row(f"{name} ({before[1]:,.0f} and {now[1]:,.0f} MB)", before[0], now[0])

    for source in versions.values():
        python(source, "-m", "compileall", "-q", source / "phraseo")
    both("init", "--lang", "en")
    once("`import corpus`", "import", "corpus", data / "corpus-en")
    both("import", "wordnet", data / "wordnets" / "wordnet-3.0.zip")
    both("import", "entries", data / "types" / "en-wiktionary-idioms.csv")
    once("`build space`", "build", "space")
    once("`discover`", "discover", "--format", "tsv")
    asked = expressions(work / "now")
    (work / "asked.json").write_text(json.dumps(asked), "utf-8")
    before, now = (
        json.loads(python(source, __file__, folder, work / "asked.json")[2])
        for folder, source in versions.items()
    )
    for name in now:
        row(name, before[name], now[name])
    for name in COMMANDS:
        runs = [[each[0] for each in both(name, form)] for form in asked["entries"][:ASKED]]
        row(f"`{name}`", *map(statistics.median, zip(*runs, strict=True)))
    libraries = "import numpy, rich.console, sqlalchemy.dialects.sqlite, typer, os; os._exit(0)"
    loading = min(python(work, "-c", f"import gc; gc.disable(); {libraries}")[0] for _ in COMMANDS)
    row("starting Python and importing the libraries", loading, loading)
    for folder in versions:
        shutil.rmtree(folder / "derived")
    once("`score --all` with no derived data", "score", "--all", "--format", "tsv")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        time_methods(*sys.argv[1:])
    else:
        main(*map(Path, sys.argv[1:]))
