"""Fails if the sources break the layout that docs/architecture.md describes.

No Rust modules may use each other in a cycle. A family of algorithms may use only the families that
are listed before it, and the library's families only through their `mod.rs`. The kernels' headers
follow the same order.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATES = ["src", "build/config/src", "benches/src"]
FAMILIES = ["shared", "map", "select", "search", "fold", "sort", "compound", "runtime"]
HEADER_LAYERS = ["platform", "thread", "wave", "block", "grid", *(f"kernels/{f}" for f in FAMILIES)]

Module = tuple[str, ...]


def modules_of(crate: Path) -> dict[Module, Path]:
    """Each file of a crate, by its module's path."""
    files = (path for path in crate.rglob("*.rs") if "bin" not in path.relative_to(crate).parts)
    parts = {path: path.relative_to(crate).with_suffix("").parts for path in files}
    return {own[:-1] if own[-1] in ("mod", "lib") else own: path for path, own in parts.items()}


def paths_in(source: str, module: Module) -> Iterator[Module]:
    """The paths within the crate that a module's code names. Tests and comments do not count."""
    code = re.sub(r"//.*", "", re.split(r"#\[(?:test|cfg\((?:all\()?test)", source)[0])
    for start, path, group in re.findall(r"\b(crate|super|self)((?:::\w+)*)(?:::\{([^;]*))?", code):
        base = {"crate": (), "super": module[:-1], "self": module}[start]
        names = tuple(path.split("::")[1:])
        if names or group:
            for member in group.split(","):
                yield (*base, *names, *re.findall(r"\w+", member))


def family_of(module: Module) -> str | None:
    return module[1] if len(module) > 1 and module[0] == "algorithms" else None


def rust_faults(crate: str) -> Iterator[str]:
    modules = modules_of(ROOT / crate)
    # For each module, which of its children use which others, at any depth.
    uses: dict[Module, dict[str, set[str]]] = {}
    for module, file in modules.items():
        for path in paths_in(file.read_text(), module):
            used = next(path[:end] for end in range(len(path), -1, -1) if path[:end] in modules)
            pairs = enumerate(zip(module, used, strict=False))
            depth = next((i for i, (a, b) in pairs if a != b), None)
            if depth is None:
                continue
            uses.setdefault(module[:depth], {}).setdefault(module[depth], set()).add(used[depth])
            own, other = family_of(module), family_of(used)
            if own and other and own != other:
                if FAMILIES.index(other) > FAMILIES.index(own):
                    yield f"{file.relative_to(ROOT)}: `{own}` uses the later family `{other}`"
                elif len(used) > 2:
                    yield f"{file.relative_to(ROOT)}: use `{other}` only through its mod.rs"
    for parent, children in uses.items():
        try:
            TopologicalSorter(children).prepare()
        except CycleError as error:
            cycle = " uses ".join(reversed(error.args[1]))
            yield f"{'/'.join((crate, *parent))}: modules form a cycle: {cycle}"


def layer_of(header: str) -> int:
    layers = enumerate(HEADER_LAYERS)
    return next((place for place, name in layers if header.startswith(f"{name}/")), sys.maxsize)


def header_faults() -> Iterator[str]:
    folder = ROOT / "hip/hipprim"
    for file in folder.rglob("*.h"):
        own = file.relative_to(folder).as_posix()
        for included in re.findall(r'#include "hipprim/(.*)"', file.read_text()):
            if layer_of(included) > layer_of(own):
                yield f"{file.relative_to(ROOT)}: includes {included}, which is in a later layer"


if __name__ == "__main__":
    faults = {fault for crate in CRATES for fault in rust_faults(crate)} | set(header_faults())
    sys.exit("\n".join(sorted(faults)) or None)
