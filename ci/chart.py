"""Draws docs/speedup.svg from the table of real keys in docs/performance.md."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
# Each series has a column of the table, a label and a colour.
SERIES = [
    (0, "MI300X, modelled, over rocPRIM, 2^23 items", "#4477aa"),
    (3, "H100, timed, over CUB, 2^26 items", "#ccbb44"),
]
WIDTH, LEFT, TOP, PER_UNIT, ROW, BAR = 760, 250, 62, 160, 24, 9


def read_speedups() -> dict[str, list[float]]:
    """For each kind of keys, the speedup in each column."""
    rows = r"^\| ([^|]+) \| ([uf]\d+) \|((?: [\d,.]+ \([\d.]+x\) \|){5})$"
    found = re.findall(rows, (DOCS / "performance.md").read_text(), re.M)
    return {
        f"{name}, {key}": [float(speedup) for speedup in re.findall(r"([\d.]+)x", cells)]
        for name, key, cells in found
    }


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 12) -> str:
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}" font-size="{size}">{words}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def main() -> None:
    speedups = read_speedups()
    bottom = TOP + len(speedups) * ROW
    title = "sort_pairs of real keys: speed over the peers' radix sorts"
    shapes = [box(0, 0, WIDTH, bottom + 26, "white"), text(16, 24, title, size=15)]
    for level in range(4):
        x = LEFT + level * PER_UNIT
        shapes.append(box(x, TOP, 1, bottom - TOP, "black" if level == 1 else "#ccc"))
        shapes.append(text(x, bottom + 16, f"{level}x", "middle"))
    for row, name in enumerate(speedups):
        shapes.append(text(LEFT - 8, TOP + row * ROW + 16, name, "end"))
    for index, (column, label, colour) in enumerate(SERIES):
        shapes += [box(16 + index * 330, 36, 12, 12, colour), text(33 + index * 330, 46, label)]
        for row, cells in enumerate(speedups.values()):
            y, width = TOP + row * ROW + 3 + index * BAR, cells[column] * PER_UNIT
            shapes.append(box(LEFT, y, width, BAR, colour))
            shapes.append(text(LEFT + width + 4, y + 8, f"{cells[column]:.2f}", size=9))
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 26}"'
    (DOCS / "speedup.svg").write_text(
        "\n".join([f'{opening} font-family="sans-serif">', *shapes, "</svg>\n"])
    )


if __name__ == "__main__":
    main()
