"""Draws docs/speedup.svg from the table of sorts in docs/performance.md."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
TYPES = ["u32", "u64", "u32+u32", "u64+u64"]
COLOURS = ["#4477aa", "#66ccee", "#228833", "#ccbb44"]
WIDTH, HEIGHT, LEFT, BASE, PER_UNIT, BAR = 760, 330, 44, 290, 76, 52


def read_speedups() -> dict[str, dict[str, float]]:
    """For each length, each type's speedup."""
    rows = r"^\| (u\d+(?:\+u\d+)?) \| (2\^\d+) \| [\d,.]+ \| [\d,.]+ \| ([\d.]+)x \|"
    speedups: dict[str, dict[str, float]] = {}
    for types, length, speedup in re.findall(rows, (DOCS / "performance.md").read_text(), re.M):
        if types in TYPES:
            speedups.setdefault(length, {})[types] = float(speedup)
    return speedups


def text(x: float, y: float, words: str, anchor: str = "middle", size: int = 12) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="{size}">{words}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y:.1f}" width="{width}" height="{height:.1f}" fill="{colour}"/>'


def main() -> None:
    speedups = read_speedups()
    title = "Speed over CUB's fastest sort: random keys, NVIDIA H100"
    shapes = [box(0, 0, WIDTH, HEIGHT, "white"), text(LEFT, 24, title, "start", 15)]
    for level in range(4):
        y = BASE - level * PER_UNIT
        shapes += [
            box(LEFT, y, WIDTH - LEFT - 12, 1, "#ccc"),
            text(LEFT - 6, y + 4, f"{level}x", "end"),
        ]
    for group, (length, by_type) in enumerate(speedups.items()):
        left = LEFT + 14 + group * (4 * BAR + 24)
        shapes.append(text(left + 2 * BAR, BASE + 20, f"{length} items"))
        for index, (types, speedup) in enumerate(by_type.items()):
            x, height = left + index * BAR, speedup * PER_UNIT
            shapes.append(box(x, BASE - height, BAR - 2, height, COLOURS[index]))
            shapes.append(
                text(x + BAR / 2 - 1, round(BASE - height - 4), f"{speedup:.2f}", size=10)
            )
            if group == 0:
                shapes.append(box(LEFT + index * 90, 38, 12, 12, COLOURS[index]))
                shapes.append(text(LEFT + 17 + index * 90, 48, types, "start"))
    shapes.append(box(LEFT, BASE - PER_UNIT, WIDTH - LEFT - 12, 1, "black"))
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
    (DOCS / "speedup.svg").write_text(
        "\n".join([f'{opening} font-family="sans-serif">', *shapes, "</svg>\n"])
    )


if __name__ == "__main__":
    main()
