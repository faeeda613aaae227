"""Choosing a format from an Accept header."""

import re
from collections.abc import Mapping

from fastapi import Request
from starlette.exceptions import HTTPException

from phraseo.errors import one_of

HTML, JSON = "text/html", "application/json"


def preferred(request: Request, offers: Mapping[str, str], named: str = "") -> str:
    """The name of the media type that the client likes best; of equals, the first on offer."""
    if named:
        return one_of(named, offers, "format")
    weights = {}
    for item in (request.headers.get("accept") or "*/*").lower().split(","):
        weight = re.search(r";\s*q=([01](?:\.\d{0,3})?)", item)
        weights[item.partition(";")[0].strip()] = float(weight[1]) if weight else 1.0

    def liking(name: str) -> tuple[float, int]:
        ranges = ("*/*", f"{offers[name].partition('/')[0]}/*", offers[name])
        fitting = [(weights[each], exact) for exact, each in enumerate(ranges) if each in weights]
        return fitting[-1] if fitting else (0, 0)

    best = max(offers, key=liking)
    if not liking(best)[0]:
        raise HTTPException(406, f"This is served as {', '.join(offers.values())}.")
    return best
