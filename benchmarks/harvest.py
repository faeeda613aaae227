"""Harvesting beside a full parse, and the speed of indexing and of one harvest.

python benchmarks/harvest.py quality FULL SAMPLED [SEED [SENTENCES]]
python benchmarks/harvest.py speed TEXTS CODE FOLDER EXPRESSION [WORDS]

`quality` takes two lexicons of one text, each with a space: one made with `import text`, the other
with `--sample`. It draws 100 expressions from those that `discover` lists in the first, and
harvests them in a copy of the second. A line is found if the same words match in its paragraph.

`speed` fills FOLDER with copies of the texts, up to 100 million words. Each copy has other names,
so that the vocabulary grows. The time of indexing includes parsing a sample of 20,000 words.
"""

import random
import re
import resource
import shutil
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path

from joblib import cpu_count
from scipy.stats import spearmanr
from timing import command

from phraseo import Entry, Lexicon
from phraseo.files import open_text, stem
from phraseo.importers.text import text_pieces
from phraseo.model.harvest import MOST_SENTENCES

EXPRESSIONS, DRAWN_FROM = 100, 2000
MEASURES = ("fixedness", "syntactic_fixedness", "lexical_fixedness", "pmi", "per_million")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{3,}")


def lines(lexicon: Lexicon, entry: Entry) -> Counter[tuple[str, str]]:
    return Counter(
        (re.sub(r"(\.\d+)+$", "", line.sentence_id), line.match) for line in lexicon.find(entry)
    )


def drawn(full: Lexicon, seed: int) -> list[Entry]:
    listed = sorted({each.expression for each in full.discover(limit=DRAWN_FROM)})
    random.Random(seed).shuffle(listed)
    chosen: list[Entry] = []
    while len(chosen) < EXPRESSIONS:
        entry = full.analyse(listed.pop())
        chosen += [entry] * (full.score(entry)[0].fixedness is not None)
    return chosen


def compare(full: Lexicon, sampled: Lexicon, entries: list[Entry]) -> None:
    pairs = [(lines(full, entry), lines(sampled, entry)) for entry in entries]
    both = sum((a & b).total() for a, b in pairs)
    wanted, given = (sum(each.total() for each in side) for side in zip(*pairs, strict=True))
    mean = sum((a & b).total() / a.total() for a, b in pairs) / len(pairs)
    print(f"  found {both / wanted:.1%} of {wanted:,} lines, and {mean:.1%} for an expression")
    print(f"  {1 - both / given:.1%} of its {given:,} lines are not in the full parse")
    scores = [*zip(full.score(entries), sampled.score(entries), strict=True)]
    for name in (*MEASURES, "idiomaticity"):
        values = [(getattr(a, name), getattr(b, name)) for a, b in scores]
        known = [each for each in values if None not in each]
        agreement = spearmanr(*zip(*known, strict=True)).statistic
        print(f"  {name}: Spearman {agreement:.3f} for {len(known)} expressions")


def quality(whole: str, part: str, seed: str = "0", most: str = str(MOST_SENTENCES)) -> None:
    with tempfile.TemporaryDirectory() as folder, Lexicon(whole) as full:
        entries = drawn(full, int(seed))
        with Lexicon(shutil.copytree(part, Path(folder, "copy"))) as sampled:
            print("The sample alone:")
            compare(full, sampled, entries)
            for sentences in dict.fromkeys((int(most), 0)):
                done = sampled.harvest(entries, sentences=sentences)
                parsed, capped = (sum(getattr(e, n) for e in done) for n in ("parsed", "estimate"))
                print(f"Up to {sentences or 'all'} sentences: {parsed:,} parsed, {capped} capped")
                compare(full, sampled, entries)


def copies(texts: Path, folder: Path, words: int) -> None:
    files, written = sorted(texts.glob("*.txt*")), 0
    folder.mkdir(parents=True)
    for number in count():
        ending = "".join("aeiourstln"[int(digit)] for digit in str(number))
        for file in files:
            with open_text(file) as stream:
                text = _NAME.sub(rf"\g<0>{ending}", stream.read())
            (folder / f"{stem(file)}-{number}.txt").write_text(text, "utf-8")
            if (written := written + len(text.split())) >= words:
                return


def timed(*arguments: object) -> tuple[float, float, float]:
    """Seconds, peak megabytes, and the processor's seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return *command(*arguments), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def speed(texts: str, code: str, work: str, expression: str, words: str = "100000000") -> None:
    folder, lexicon = Path(work, "texts"), Path(work, "lexicon")
    if not folder.exists():
        copies(Path(texts), folder, int(words))
    shutil.rmtree(lexicon, ignore_errors=True)
    Lexicon.create(lexicon, code).close()
    seconds, memory, used = timed("-L", lexicon, "import", "text", folder, "--sample", 20_000)
    with Lexicon(lexicon) as opened:
        size = sum(opened.sources()[0].sizes[name] for name in ("words", "indexed words"))
    print(f"Indexing {size:,} words: {seconds:.0f} s, {used:.0f} s of processor, {memory:.0f} MB")
    ours = size / used
    seconds, memory, used = timed("-L", lexicon, "harvest", expression)
    print(f"Harvesting '{expression}': {seconds:.1f} s, {used:.1f} s of processor, {memory:.0f} MB")
    with Lexicon(lexicon) as opened:
        print(opened.harvested(expression))
    from joblib import parallel_config

    with parallel_config("sequential"):
        pieces = text_pieces(sorted(folder.iterdir())[:3], code)
        next(pieces)
        start = time.process_time()
        parsed = sum(len(re.findall(rb"(?m)^\d", next(pieces).data)) for _ in range(6))
        rate = parsed / (time.process_time() - start)
    print(f"A core indexes {ours:,.0f} words a second, and spaCy parses {rate:,.0f}.")
    print(f"That is {ours / rate:.0f} times as many. This machine has {cpu_count()} cores.")


if __name__ == "__main__":
    {"quality": quality, "speed": speed}[sys.argv[1]](*sys.argv[2:])
