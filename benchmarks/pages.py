"""How fast the workbench serves a lexicon's pages, and whether 20 users at once get an error.

    python benchmarks/pages.py LEXICON

It starts `phraseo serve` on loopback, on a copy of the lexicon, since the users also write.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import httpx

TARGET_MS = 150
Timing = tuple[str, float, bool]
"""The kind of page, the milliseconds that it took, and whether it succeeded."""


@contextmanager
def server(folder: Path) -> Iterator[str]:
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, "lexicon"))
        command = [sys.executable, "-m", "phraseo", "-L", str(copy), "serve", "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
            assert process.stderr
            try:
                said = (
                    re.search(r"http://\S+", line) or sys.stderr.write(line)
                    for line in process.stderr
                )
                address = next(each[0] for each in said if isinstance(each, re.Match))
                Thread(target=sys.stderr.writelines, args=[process.stderr], daemon=True).start()
                yield address
            finally:
                process.terminate()


def pages_about(hit: dict[str, Any]) -> list[tuple[str, str, dict[str, str]]]:
    """What someone opens while working on one entry, the entry page's deferred parts included."""
    form, own = hit["expression"], {"q": hit["id"]}
    return [
        ("suggestions", "/api/suggestions", {"q": form[:5]}),
        ("search", "/search", {"q": " ".join(re.findall(r"\w+", form))}),
        ("entry", f"/entry/{hit['id']}", {}),
        ("profile", "/profile", own),
        ("variant grid", "/variants", own),
        ("graph", "/graph", own),
        ("concordance", "/concordance", own),
        ("annotation", f"/entry/{hit['id']}/annotate", {}),
        ("sketch", "/sketch", {"word": form.split()[0]}),
        ("history", "/history", {"entry": hit["id"]}),
    ]


def work(address: str, hits: list[dict[str, Any]], writing: bool = False) -> list[Timing]:
    timings = []
    headers = {"accept": "text/html"}
    with httpx.Client(base_url=address, headers=headers, timeout=300, trust_env=False) as client:
        for hit in hits:
            for kind, path, parameters in pages_about(hit):
                start = time.perf_counter()
                succeeded = client.get(path, params=parameters).is_success
                timings.append((kind, 1000 * (time.perf_counter() - start), succeeded))
            if writing:
                entry = f"/api/entries/{hit['id']}"
                change = {"revision": client.get(entry).json()["revision"], "note": "Read."}
                answer = client.patch(entry, json=change)
                timings.append(("edit", 1000 * answer.elapsed.total_seconds(), answer.is_success))
    return timings


def report(title: str, timings: list[Timing]) -> None:
    kinds = defaultdict(list)
    for kind, taken, _ in timings:
        kinds[kind].append(taken)
    print(f"\n{title}: {len(timings)} requests, {sum(not ok for *_, ok in timings)} errors")
    print(f"{'page':14}{'median ms':>10}{'slowest':>9}{f'in {TARGET_MS} ms':>11}")
    for kind, times in (kinds | {"all": [taken for _, taken, _ in timings]}).items():
        share = sum(taken <= TARGET_MS for taken in times) / len(times)
        print(f"{kind:14}{median(times):10.0f}{max(times):9.0f}{share:11.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("--entries", type=int, default=100, help="how many one user works on")
    parser.add_argument("--users", type=int, default=20)
    options = parser.parse_args()
    with server(options.lexicon) as address:
        listing = {"q": "frequency>0", "limit": 1000}
        with httpx.Client(base_url=address, params=listing, timeout=300, trust_env=False) as client:
            pages = range(1, client.get("/api/entries").json()["pages"] + 1)
            hits = [
                hit
                for page in pages
                for hit in client.get("/api/entries", params={"page": page}).json()["hits"]
            ]
        random.Random(0).shuffle(hits)
        report("One user, attested entries at random", work(address, hits[: options.entries]))
        shares = [hits[user :: options.users][-2:] for user in range(options.users)]
        with ThreadPoolExecutor(options.users) as pool:
            done = pool.map(lambda share: work(address, share, writing=True), shares)
            report(f"{options.users} users at once", [each for own in done for each in own])


if __name__ == "__main__":
    main()
