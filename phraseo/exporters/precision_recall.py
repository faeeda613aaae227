"""Precision-recall curves as an SVG picture."""

from collections.abc import Sequence
from html import escape

from phraseo.files import PathLike, replacing
from phraseo.model.ranking import RankingScore
from phraseo.model.text import printable

LEFT, TOP, WIDTH, HEIGHT, LINE = 60, 20, 480, 360, 20
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
DASHES = ("none", "8 4", "2 3", "10 3 2 3")
BOTTOM, RIGHT = TOP + HEIGHT, LEFT + WIDTH


def write_curves(scores: Sequence[RankingScore], path: PathLike) -> None:
    """One curve for each measure that has values, best first, over the line of chance."""
    drawn = sorted((score for score in scores if score.curve), key=lambda score: -(score.iap or 0))
    names = [printable(f"{score.measure} (IAP {score.iap:.2f})") for score in drawn]
    width = RIGHT + 70 + 8 * max(map(len, names), default=0)
    height = max(BOTTOM + 50, TOP + LINE * (len(drawn) + 1))
    chance = scores[0].positives / scores[0].items
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="sans-serif" font-size="13" role="img">',
        "<title>Interpolated precision against recall</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        *_axes(),
        _line([_point(0, chance), _point(1, chance)], "#777", "4 4"),
        _text(LEFT + 6, _point(0, chance)[1] + 15, "chance", "start"),
    ]
    for number, (score, name) in enumerate(zip(drawn, names, strict=True)):
        turn, colour = divmod(number, len(COLOURS))
        style, y = (COLOURS[colour], DASHES[turn % len(DASHES)], 2), TOP + LINE * number + 8
        parts += [
            _line([_point(*point) for point in score.curve], *style),
            _line([(RIGHT + 20, y), (RIGHT + 50, y)], *style),
            _text(RIGHT + 58, y + 4, name, "start"),
        ]
    with replacing(path) as stream:
        stream.write("\n".join([*parts, "</svg>\n"]).encode())


def _axes() -> list[str]:
    parts = [
        _text(LEFT + WIDTH / 2, BOTTOM + 40, "Recall", "middle"),
        f'<g transform="rotate(-90)">{_text(-TOP - HEIGHT / 2, 18, "Precision", "middle")}</g>',
    ]
    for tick in (step / 5 for step in range(6)):
        x, y = _point(tick, tick)
        parts += [
            _line([(x, TOP), (x, BOTTOM)], "#ddd"),
            _line([(LEFT, y), (RIGHT, y)], "#ddd"),
            _text(x, BOTTOM + 18, f"{tick:.1f}", "middle"),
            _text(LEFT - 8, y + 4, f"{tick:.1f}", "end"),
        ]
    return parts


def _point(recall: float, precision: float) -> tuple[float, float]:
    return LEFT + WIDTH * recall, BOTTOM - HEIGHT * precision


def _line(
    points: Sequence[tuple[float, float]], colour: str, dashes: str = "none", width: int = 1
) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return (
        f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
        f'stroke-dasharray="{dashes}"/>'
    )


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
