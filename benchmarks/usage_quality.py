"""Literal F1 on KONVENS and MAGPIE, and accuracy with no labels on VNC-Tokens.

Run: python benchmarks/usage_quality.py DATA
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = {
    "de": ("konvens-train", ["konvens-test"]),
    "en": ("magpie-train", ["magpie-test-seen", "magpie-test-unseen"]),
}


def phraseo(lexicon: Path, *arguments: str | Path, heading: str = "") -> None:
    print(heading, end="\n" if heading else "", flush=True)
    subprocess.run([sys.executable, "-m", "phraseo", "-L", lexicon, *arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds usages/")
    parser.add_argument("--english", type=Path, help="a lexicon to copy, in place of an empty one")
    parser.add_argument("--encoder-en", help="an encoder for MAGPIE")
    parser.add_argument("--encoder-de", help="an encoder for KONVENS")
    parser.add_argument("--only", choices=list(TESTS), help="one language")
    options = parser.parse_args()
    usages = options.data / "usages"
    with tempfile.TemporaryDirectory() as scratch:
        for language in [options.only] if options.only else TESTS:
            lexicon = Path(scratch) / language
            if language == "en" and options.english:
                shutil.copytree(options.english, lexicon)
            else:
                phraseo(lexicon, "init", "--lang", language)
            evaluate = ("evaluate", "usage", "--format", "tsv")
            if language == "en":
                table = usages / "vnc-tokens.tsv"
                phraseo(lexicon, *evaluate, "--rule", table, heading="VNC-Tokens, no labels")
            training, tests = TESTS[language]
            encoder = getattr(options, f"encoder_{language}")
            settings = ["--format", "tsv", *(["--encoder", encoder] if encoder else [])]
            phraseo(lexicon, "train", usages / f"{training}.tsv.gz", *settings, heading=training)
            for test in tests:
                phraseo(lexicon, *evaluate, usages / f"{test}.tsv.gz", heading=test)


if __name__ == "__main__":
    main()
