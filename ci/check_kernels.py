"""Checks AMD kernels for what no simulator shows: spills, known hazards, and needless waits.

Usage: check_kernels.py LIBRARY_OR_CODE_OBJECT...
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from code_objects import Kernel, kernels


def is_rdna(kernel: Kernel) -> bool:
    return kernel.arch.startswith("gfx1")


def resource_faults(kernel: Kernel) -> Iterator[str]:
    for figure in ("vgpr_spill_count", "sgpr_spill_count", "private_segment_fixed_size"):
        if kernel.metadata[figure]:
            yield f"{figure} is {kernel.metadata[figure]}"


def matching(kernel: Kernel, pattern: str) -> list[str]:
    return [line for line in kernel.instructions if re.search(pattern, line)]


def stale_conditions(kernel: Kernel) -> Iterator[str]:
    """Clang 21 can drop the `s_and` before a branch, though a later select needs its condition."""
    ignored = r"(?!s_|v_cmp)|s_(mov|mul|load|wait|nop|delay|clause)"
    lines = [line for line in kernel.instructions if not re.match(ignored, line)]
    for before, branch, after in zip(lines, lines[1:], lines[2:], strict=False):
        if re.match("v_cmp.*64.* vcc.*;s_cbranch_vcc.*;s_cselect", f"{before};{branch};{after}"):
            yield f"`{after}` reads a condition that `{before}` has not set"


def hazards(kernel: Kernel) -> Iterator[str]:
    yield from stale_conditions(kernel)
    if kernel.metadata["wavefront_size"] != (32 if is_rdna(kernel) else 64):
        yield "its wave size is not the one that the source assumes"
    if matching(kernel, r"buffer_wb|global_wb|buffer_invl2|buffer_inv sc1|gl1_inv|_inv .*_DEV"):
        yield "it has a device-scope fence"
    for line in matching(kernel, r"row_bcast|wave_(sh|ro)"):
        if is_rdna(kernel) or not re.search(r"bcast:15 row_mask:0xa|bcast:31 row_mask:0xc", line):
            yield f"`{line}` lacks its row mask, or does not exist here"
    if re.search("ScanByKey|ReduceSegments|ReduceRuns|Compact|ListTies|StringOffsets", kernel.name):
        yield from look_back_hazards(kernel)


def look_back_hazards(kernel: Kernel) -> Iterator[str]:
    if not matching(kernel, r"global_atomic_add"):
        yield "its tile id does not come from a counter"
    if not matching(kernel, r"s_sleep"):
        yield "it polls without sleeping"
    is_coherent = r" (glc|sc1|scope:SCOPE_DEV)"
    polls = matching(kernel, r"global_load.*" + is_coherent)
    if not polls or not all(re.match(r"global_load_(dwordx2|b64) ", line) for line in polls):
        yield "its polls are not all 64-bit vector loads at agent scope"
    # Earlier generations write every store through to the one L2.
    if kernel.arch in ("gfx942", "gfx950") or kernel.arch.startswith("gfx12"):
        stores = matching(kernel, r"global_store.*" + is_coherent)
        if len(stores) < 1 or not all(re.search(r"_(dwordx2|b64) ", line) for line in stores):
            yield "its folds are not all published as 64-bit stores at agent scope"


def needless_waits(kernel: Kernel) -> Iterator[str]:
    if flat := matching(kernel, r"^flat_(load|store)"):
        yield f"{len(flat)} of its accesses do not know their address space, and so wait for both"
    # Before clang 19 a fence cannot be limited to LDS.
    if kernel.clang >= 19 and matching(kernel, r"gl0_inv|_inv .*_SE"):
        yield "its barriers invalidate L0"
    if re.search("SortTiles|MergePath|SortSegments|MergeSegments", kernel.name):
        if waits := waits_between_tile_loads(kernel):
            yield f"{waits} of its tile's loads wait for the one before"


def waits_between_tile_loads(kernel: Kernel) -> int:
    """Counts 16-byte loads with a wait for all loads since the last, and no use of any between."""
    letters = {
        r"global_load_(dwordx4|b128)": "L",
        r"s_wait.*(vmcnt\(0\)|loadcnt\w* 0x0$)": "w",
        r"ds_(write|store)|s_barrier|global_": "u",
    }
    events = "".join(
        next((letter for pattern, letter in letters.items() if re.match(pattern, line)), "")
        for line in kernel.instructions
    )
    return len(re.findall(r"Lw+(?=L)", events))


def main(paths: list[Path]) -> int:
    built: dict[str, list[Kernel]] = defaultdict(list)
    faults = 0
    for kernel in chain.from_iterable(map(kernels, paths)):
        built[kernel.arch].append(kernel)
        for fault in (*resource_faults(kernel), *hazards(kernel), *needless_waits(kernel)):
            print(f"{kernel.arch}: {kernel.name}: {fault}")
            faults += 1
    for arch, own in sorted(built.items()):
        vgprs = max(kernel.metadata["vgpr_count"] for kernel in own)
        print(f"{arch}: {len(own)} kernels, at most {vgprs} registers")
    return 1 if faults or not built else 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
