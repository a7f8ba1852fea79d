"""Reads the resources and machine code of the AMD kernels in a static library or a code object."""

import re
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BUNDLE_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"


@dataclass
class Kernel:
    arch: str
    clang: int
    name: str
    metadata: dict[str, int]
    instructions: list[str]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def llvm_folder() -> Path:
    """The disassembler must be the one that belongs to hipcc's clang."""
    version = output_of("hipcc", "--offload-arch=gfx900", "--version")
    major = re.findall(r"clang version (\d+)", version)[0]
    beside_clang = Path(re.findall(r"InstalledDir: (.*)", version)[0])
    return (beside_clang / f"clang-{major}").resolve().parent


def code_objects(library: bytes) -> Iterator[bytes]:
    """Each architecture's ELF file, from each of clang's uncompressed offload bundles."""
    for match in re.finditer(BUNDLE_MAGIC, library):
        (entries,) = struct.unpack_from("<Q", library, match.end())
        at = match.end() + 8
        for _ in range(entries):
            offset, size, name_size = struct.unpack_from("<QQQ", library, at)
            at += 24 + name_size
            if size:
                start = match.start() + offset
                yield library[start : start + size]


def kernels(path: Path) -> Iterator[Kernel]:
    llvm = llvm_folder()
    content = path.read_bytes()
    for elf in code_objects(content) if path.suffix == ".a" else [content]:
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(elf)
            notes = output_of(llvm / "llvm-readelf", "--notes", file.name)
            arch = re.findall(r"amdhsa\.target:.*?(gfx[\w-]+)", notes)[0]
            listing = output_of(llvm / "llvm-objdump", "-d", f"--mcpu={arch}", file.name)
        clang = int(re.findall(rb"clang version (\d+)", elf)[0])
        bodies = dict(re.findall(r"^\w+ <(\w+)>:\n((?:\t.*\n)*)", listing, re.MULTILINE))
        for entry in re.split(r"^  - ", notes, flags=re.MULTILINE):
            for name in re.findall(r"\.symbol: +(\w+)\.kd", entry):
                figures = {key: int(n) for key, n in re.findall(r"\.(\w+): +(\d+)\n", entry)}
                lines = [line.split("//")[0].strip() for line in bodies[name].splitlines()]
                yield Kernel(arch, clang, name, figures, lines)
