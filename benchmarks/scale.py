"""Time and memory on corpus-en, and on ten copies of it whose rare lemmas are renamed.

    python benchmarks/scale.py ../shared/data [--work FOLDER]

It needs about 10 GB of disk.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import polars as pl
from timing import command, repeated, unpacked

from phraseo import Lexicon

RARE = 5


def write_copies(corpus: Path, target: Path, copies: int) -> None:
    """A lemma seen fewer than five times gets a new form and lemma in each further copy."""
    options = {"separator": "\t", "quote_char": None, "has_header": False}
    lines = pl.concat(
        pl.read_csv(file, **(options | {"separator": "\x1f"}), schema={"line": pl.String})
        for file in sorted(corpus.iterdir())
    ).with_columns(lemma=pl.col("line").str.extract(r"^\d+\t[^\t]*\t([^\t]*)"))
    rare = lines.select(pl.col("lemma").is_not_null() & (pl.len().over("lemma") < RARE)).to_series()
    places = rare.arg_true()
    with target.open("wb") as stream:
        for copy in range(copies):
            mark = f"x{copy}" if copy else ""
            renamed = lines["line"].gather(places)
            renamed = renamed.str.replace(r"^(\d+\t[^\t]*)(\t[^\t]*)", f"${{1}}{mark}${{2}}{mark}")
            text = lines["line"].clone().scatter(places, renamed).to_frame()
            text.write_csv(stream, include_header=False, quote_style="never")


def measure(data: Path, work: Path, copies: int) -> dict[str, tuple[float, float]]:
    file, folder = work / f"{copies}.conllu", work / f"lexicon-{copies}"
    if not file.exists():
        write_copies(
            unpacked(sorted((data / "corpus-en").iterdir()), work / "corpus-en"), file, copies
        )
    shutil.rmtree(folder, ignore_errors=True)
    with Lexicon.create(folder, "en") as lexicon:
        lexicon.import_entries(data / "types" / "en-wiktionary-idioms.csv")
    found = {"`import corpus`": command("-L", folder, "import", "corpus", file)}
    stored = sum(path.stat().st_size for path in (folder / "sources").rglob("*") if path.is_file())
    with Lexicon(folder) as lexicon:
        words = lexicon.sources("corpus")[0].sizes["words"]
    print(f"{words:,} words take {stored / words:.1f} bytes each", flush=True)
    found["`build space`"] = command("-L", folder, "build", "space")
    found["`discover`"] = command("-L", folder, "discover")
    found["`tag`"] = command("-L", folder, "tag", file)
    found['`show "spill the beans"`'] = repeated("-L", folder, "show", "spill the beans")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, help="a folder to keep the copies in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        work.mkdir(exist_ok=True)
        small, large = (measure(options.data, work, copies) for copies in (1, 10))
    print("| command | 11M words | 112M words | ratio | peak MB at 112M |\n|---|--:|--:|--:|--:|")
    for name, (seconds, _) in small.items():
        longer, peak = large[name]
        print(
            f"| {name} | {seconds:.2f} s | {longer:.2f} s | {longer / seconds:.1f} | {peak:,.0f} |"
        )


if __name__ == "__main__":
    main()
