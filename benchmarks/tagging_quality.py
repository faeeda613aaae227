"""The tagger's MWE-based F on PARSEME's data, through the commands that users run.

    python benchmarks/tagging_quality.py DATA [--split dev] [--encoder MODEL] [--only HR ...]

HR, FA and GA learn from their training file alone. The others are cross-validated over five runs
of consecutive sentences. The seen-only baseline is the same tagger, kept to expressions annotated
in training, at whichever threshold is best on the very sentences that are scored.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from phraseo import Lexicon
from phraseo.files import read_lines
from phraseo.schema.database import batches

WHOLE = ("HR", "FA", "GA")
CROSS_VALIDATED = {"EN": "train", "IT": "dev", "DE": "dev", "FR": "dev", "EN+lists": "train"}
LISTS = ("en-wiktionary-idioms.csv", "en-phrasal-verbs.txt")
FOLDS = 5
THRESHOLDS = np.arange(2, 71, 2) / 100


def phraseo(lexicon: Path, *arguments: object) -> bytes:
    command = [sys.executable, "-m", "phraseo", "-L", lexicon, *arguments]
    done = subprocess.run([*map(str, command)], capture_output=True, check=False)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return done.stdout


def scored(lexicon: Path, test: Path, *train: Path) -> Counter[tuple[str, str]]:
    """Tag a file, and count its gold, tagged and correct expressions in each subset."""
    tagged = lexicon / "tagged.cupt"
    tagged.write_bytes(phraseo(lexicon, "tag", test))
    return Counter(
        {
            (score.subset, name): getattr(score, name)
            for score in Lexicon.evaluate_tagging(test, tagged, train=train)
            for name in ("gold", "system", "correct")
        }
    )


def seen_only(lexicon: Path, test: Path) -> np.ndarray:
    """For each threshold, the seen expressions that are tagged, and those that are right."""
    from phraseo.corpus.chunks import chunks, conllu_pieces
    from phraseo.corpus.conllu import parse
    from phraseo.tagging.cupt import read_markup
    from phraseo.tagging.words import shard_of

    with Lexicon(lexicon) as opened:
        rows = [row for row in opened.tag(test, threshold=THRESHOLDS[0]) if row.basis == "seen"]
        (parsed,) = map(parse, chunks(conllu_pieces(test)))
        shard, gold = shard_of(parsed, opened.language), set()
    for each in read_markup(parsed).expressions:
        sentence = int(shard.sentences(np.array(each.words[0])))
        words = tuple(word - int(shard.starts[sentence]) + 1 for word in each.words)
        gold.add((shard.sentence_id(sentence), words))
    tagged = np.array([row.confidence for row in rows]) >= THRESHOLDS[:, None]
    right = np.array([(row.sentence_id, row.words) in gold for row in rows], bool)
    return np.array([tagged.sum(axis=1), (tagged & right).sum(axis=1)])


def unparsed(lexicon: Path, test: Path) -> Counter[tuple[str, str]]:
    """Mark each sentence's plain text with no parser. An expression is a set of characters."""
    counts = Counter[tuple[str, str]]()
    with Lexicon(lexicon) as opened:
        for batch in batches("".join(read_lines(test)).strip().split("\n\n"), 100):
            text, gold = "", defaultdict(set)
            for sentence in batch:
                end, text = len(text), text + re.search("# text = (.*)", sentence)[1] + "\n\n"
                for form, codes in re.findall(r"(?m)^\d+\t(.*?)\t.*\t(.*)", sentence):
                    end = (start := max(text.find(form, end), end)) + len(form)
                    for number in re.findall(r"(?:^|;)(\d+)", codes):
                        gold[len(text), number].update(range(start, end))
            markings = opened.mark(text, parse=False, verbal_only=True).markings
            found = [{at for span in each.spans for at in range(*span)} for each in markings]
            counts["all", "gold"] += len(gold)
            counts["all", "system"] += len(found)
            counts["all", "correct"] += sum(each in gold.values() for each in found)
    return counts


def sentences_of(file: Path) -> tuple[str, list[str]]:
    header, _, body = "".join(read_lines(file)).partition("\n")
    return header, [f"{each}\n\n" for each in body.strip("\n").split("\n\n")]


def written(path: Path, header: str, sentences: list[str]) -> Path:
    path.write_bytes("".join([header, "\n", *sentences]).encode())
    return path


def folds(file: Path, folder: Path) -> list[tuple[Path, Path]]:
    header, sentences = sentences_of(file)
    pairs = []
    for fold in range(FOLDS):
        start, stop = (len(sentences) * edge // FOLDS for edge in (fold, fold + 1))
        pairs.append((folder / f"train{fold}.cupt", folder / f"test{fold}.cupt"))
        parts = (sentences[:start] + sentences[stop:], sentences[start:stop])
        for path, part in zip(pairs[-1], parts, strict=True):
            written(path, header, part)
    return pairs


def summary(counts: Counter[tuple[str, str]], subset: str) -> str:
    gold, system, correct = (counts[subset, name] for name in ("gold", "system", "correct"))
    precision, recall, f = correct / (system or 1), correct / gold, 2 * correct / (gold + system)
    return f"F {100 * f:.1f} (P {100 * precision:.1f}, R {100 * recall:.1f})"


def measure(name: str, data: Path, split: str, encoder: str | None, folder: Path) -> None:
    language, base = name[:2], folder / "base"
    files = data / "parseme" / language
    phraseo(base, "init", "--lang", language)
    if name.endswith("+lists"):
        phraseo(base, "import", "wordnet", data / "wordnets" / "wordnet-3.0.zip")
        phraseo(base, "import", "entries", *(data / "types" / file for file in LISTS))
        header, sentences = sentences_of(files / "train.cupt.gz")
        halves = [written(folder / f"half{at}.cupt", header, sentences[at::2]) for at in (0, 1)]
        for how, count in (("no training", scored), ("and no parser", unparsed)):
            used, held = (count(base, half) for half in halves)
            for part, own in (("whole", used + held), ("guiding half", used), ("other half", held)):
                print(f"{name}, {how}, {part}: {summary(own, 'all')}", flush=True)
    if name in WHOLE:
        pairs = [(files / "train.cupt.gz", files / f"{split}.cupt.gz")]
    else:
        pairs = folds(files / f"{CROSS_VALIDATED[name]}.cupt.gz", folder)
    counts, baseline = Counter[tuple[str, str]](), np.zeros((2, len(THRESHOLDS)))
    for number, (train, test) in enumerate(pairs):
        lexicon = shutil.copytree(base, folder / str(number))
        phraseo(lexicon, "learn", train, *(("--encoder", encoder) if encoder else ()))
        counts += scored(lexicon, test, train)
        baseline += seen_only(lexicon, test)
    best = (2 * baseline[1] / (baseline[0] + counts["all", "gold"])).max()
    print(
        f"{name}, {split if name in WHOLE else 'cross-validation'}: {summary(counts, 'all')}; "
        f"unseen {summary(counts, 'unseen')}; seen-only baseline F {100 * best:.1f}",
        flush=True,
    )


def main() -> None:
    names = [*WHOLE, *CROSS_VALIDATED]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds parseme/")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--encoder", help="also train the neural tagger")
    arguments = parser.parse_args()
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as folder:
            measure(name, arguments.data, arguments.split, arguments.encoder, Path(folder))


if __name__ == "__main__":
    main()
