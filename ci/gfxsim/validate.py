"""Compares --time with rocPRIM's timings on real MI300s, and fails if one is over 15% off.

The timings are from github.com/epilliat/KernelForge-benchmarks at 8f7b1ae, in results/MI300X and
results/MI300A. This needs a hipcc and a rocPRIM that know gfx942.
"""

import os
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
LONGEST_SIMULATED = 10**7
TOLERANCE = 0.15


class Published(NamedTuple):
    card: str
    title: str
    call: str
    kernels: str  # A pattern for the names of the kernels that count.
    microseconds: dict[int, float]  # By the power of ten of the length.


PUBLISHED = [
    Published("MI300X", "Reduce, f32", "reduce", "", {6: 7.9, 7: 14.5, 8: 103, 9: 1039}),
    Published("MI300X", "Inclusive scan, f32", "scan", "", {6: 12.5, 7: 36.3, 8: 277, 9: 2673}),
    Published("MI300A", "Inclusive scan, f32", "scan", "", {6: 11.6, 7: 40.7, 8: 356, 9: 3454}),
    Published("MI300A", "Radix sort, u32", "sort", "", {6: 192, 7: 331, 8: 3317}),
    Published("MI300A", "Its four passes", "sort", "onesweep_iteration", {7: 282, 8: 3113}),
    Published("MI300A", "Its histogram", "sort", "onesweep_histograms", {7: 28, 8: 215}),
]


class Kernel(NamedTuple):
    name: str
    time_us: float
    saturated_us: float
    overhead_us: float


@cache
def simulate(program: Path, card: str, call: str, items: int) -> list[Kernel]:
    command = [str(HERE / "run"), "--arch", "gfx942", "--card", card, "--time", "--"]
    run = subprocess.run([*command, program, call, str(items)], capture_output=True, check=True)
    rows = re.findall(
        r"^(\S.*)\n(?:  .*\n)*?  time_us=(\S+) saturated_us=(\S+) overhead_us=(\S+)",
        run.stderr.decode(),
        re.MULTILINE,
    )
    return [Kernel(name, *map(float, times)) for name, *times in rows]


def modelled(program: Path, row: Published, items: int) -> float:
    """Beyond the longest simulated call, its launches stay and its saturated time grows."""
    simulated = simulate(program, row.card, row.call, min(items, LONGEST_SIMULATED))
    kernels = [kernel for kernel in simulated if re.search(row.kernels, kernel.name)]
    if items <= LONGEST_SIMULATED:
        return sum(kernel.time_us for kernel in kernels)
    return sum(k.overhead_us + k.saturated_us * items / LONGEST_SIMULATED for k in kernels)


def compare(program: Path) -> list[float]:
    print("| Card | Call | 10^6 | 10^7 | 10^8 | 10^9 |\n|---|---|--:|--:|--:|--:|")
    errors = []
    for row in PUBLISHED:
        cells = dict.fromkeys(range(6, 10), "")
        for power, timed in row.microseconds.items():
            time = modelled(program, row, 10**power)
            errors.append(time / timed - 1)
            digits = int(timed < 100)
            cells[power] = f"{time:,.{digits}f} for {timed:,.{digits}f} ({errors[-1]:+.0%})"
        print("|", " | ".join([row.card, row.title, *cells.values()]), "|")
    return errors


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder) / "published", HERE / "selftest/published.hip"
        flags = ["-std=c++17", "-O3", "-w", "--offload-arch=gfx942"]
        subprocess.run([os.getenv("HIPCC", "hipcc"), *flags, source, "-o", program], check=True)
        errors = [abs(error) for error in compare(program)]
    print(f"\nThe mean error is {sum(errors) / len(errors):.1%}, and the worst {max(errors):.1%}.")
    return int(max(errors) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
