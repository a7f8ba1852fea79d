"""Reads the resources and machine code of the AMD kernels in a static library or a code object."""

import re
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# A 64-bit, little-endian ELF file for AMD's HSA.
MAGIC = b"\x7fELF\x02\x01\x01\x40"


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
    """Each ends with its table of sections."""
    for match in re.finditer(re.escape(MAGIC), library):
        table, entry_size, entries = struct.unpack_from("<40xQ10xHH", library, match.start())
        yield library[match.start() : match.start() + table + entry_size * entries]


def kernels(path: Path) -> Iterator[Kernel]:
    llvm = llvm_folder()
    for elf in code_objects(path.read_bytes()):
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
