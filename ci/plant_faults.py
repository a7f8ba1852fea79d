"""Shows that the tests can fail: plants faults in a copy of the crate, and expects each caught.

Usage: plant_faults.py ARCH

All the faults go into one build, each behind a switch, and each run turns on one of them.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Fault:
    name: str
    file: str
    sound: str
    # `FAULT` stands for its switch.
    faulty: str
    test: str
    simulator_options: str = ""


FAULTS = [
    Fault(
        "an unstable tie in the merge",
        "hip/hipprim/block/merge_row.h",
        "((a_at >= a_end) | less(b_key, a_key))",
        "((a_at >= a_end) | (FAULT ? !less(a_key, b_key) : less(b_key, a_key)))",
        "sort::merging::the_short_calls",
    ),
    Fault(
        "an unstable tie in the search for splits",
        "hip/hipprim/wave/split_runs.h",
        "place < broadcast_word(place, lane)",
        "place < broadcast_word(place, lane) && !FAULT",
        "every_call::configs::sorts_at_each_number_of_levels",
    ),
    Fault(
        "a missing barrier between merge levels",
        "hip/hipprim/block/merge_row.h",
        "    }\n    block_barrier();\n}",
        "    }\n    if (!FAULT) block_barrier();\n}",
        "every_call::known_faults::nothing_is_read_past_the_end",
        "--lds-races",
    ),
    Fault(
        "a poll that is not at agent scope, as a missing acquire would be",
        "hip/hipprim/grid/look_back.h",
        "load_relaxed(next++)",
        "(FAULT ? *next++ : load_relaxed(next++))",
        "every_call::configs::the_look_back_climbs_three_levels_in_order",
        "--stale-cache --resident 100 --patience 3000000",
    ),
    Fault(
        "tile ids from blockIdx",
        "hip/hipprim/grid/claim_tile.h",
        "fetch_increment(look_back.next_tile)",
        "(FAULT ? blockIdx.x : fetch_increment(look_back.next_tile))",
        "fold::scan::views_at_odd_offsets_touch_nothing_around_them",
        "--order reverse --resident 1 --patience 3000000",
    ),
    Fault(
        "operands swapped in the look-back",
        "hip/hipprim/grid/look_back.h",
        "append(earlier, later, op);",
        "append(earlier, later, [&](T a, T b) { return FAULT ? op(b, a) : op(a, b); });",
        "every_call::configs::the_look_back_climbs_three_levels_in_order",
    ),
    Fault(
        "a read past the end",
        "hip/hipprim/block/tile_load.h",
        "(len - head) / granule * granule",
        "(len - head + (FAULT ? granule - 1 : 0)) / granule * granule",
        "every_call::known_faults::nothing_is_read_past_the_end",
    ),
    Fault(
        "padding that reaches the operator",
        "hip/hipprim/block/segment_heads.h",
        "if (position >= Shape::tile) return 0;",
        "if (position >= Shape::tile || FAULT) return 0;",
        "every_call::known_faults::an_operator_never_sees_padding",
    ),
    Fault(
        "split points that are not clamped",
        "hip/hipprim/kernels/sort/merging/merge_path.h",
        "clamped_rest<u64>(group_end, output_start, pass.tile_len)",
        "(FAULT ? 1 << 20 : clamped_rest<u64>(group_end, output_start, pass.tile_len))",
        "every_call::known_faults::a_comparator_that_answers_at_random_stays_in_bounds",
    ),
    Fault(
        "a carry dropped between launches",
        "src/algorithms/fold/scan_plan.rs",
        "for launched in (0..tiles).step_by(most) {",
        "for launched in (0..tiles).step_by(most) { if FAULT && launched > 0 {"
        " let head = u64::from(params.look_back.stale + 2) << 32;"
        " unsafe { call.copy(params.look_back.trees.cast(),"
        " vec![head; launched].leak().as_ptr().cast(), 8 * launched)? } }",
        "every_call::known_faults::a_count_runs_on_across_launches",
    ),
    Fault(
        "a missing wait for the buffer's stream",
        "src/runtime/call.rs",
        "self.0.wait_for(&owner.record(false)?)?;",
        "if !FAULT { self.0.wait_for(&owner.record(false)?)?; }",
        "runtime::streams::a_call_waits_for_its_buffers_stream",
        "--defer",
    ),
    Fault(
        "a missing wait by the buffer's stream",
        "src/runtime/call.rs",
        "owner.wait_for(&done)",
        "if FAULT { Ok(()) } else { owner.wait_for(&done) }",
        "runtime::streams::a_buffers_stream_waits_for_the_call",
        "--defer",
    ),
    Fault(
        "an event that lets its stream go",
        "src/runtime/event.rs",
        "stream: self.clone()",
        "stream: if FAULT { self.device().stream()? } else { self.clone() }",
        "runtime::streams::an_event_keeps_its_stream_alive",
    ),
    Fault(
        "a skipped last pass that had a flip to undo",
        "hip/hipprim/kernels/sort/merging/find_splits.h",
        "|| undoes_flip",
        "|| (undoes_flip && !FAULT)",
        "sort::merging::patterns_with_order_in_them",
    ),
]

# Gives every kernel the chosen fault's number as its first argument, which `reread` must then skip.
SWITCH = [
    ("HIPPRIM_BEGIN\n", "HIPPRIM_BEGIN\nHIPPRIM_FN u32 fault() { return *(const u32*)(const void*)"
     "__builtin_amdgcn_kernarg_segment_ptr(); }\n"),
    ("void name(", "void name(::hipprim::u32, "),
    ("*(const Params*)arguments", "*(const Params*)((const char*)arguments + alignof(Params))"),
    ("void* arguments[] = {", 'u32 chosen = atoi(getenv("FAULT")); void* arguments[] = {&chosen, '),
]  # fmt: skip


def replace(file: Path, old: str, new: str) -> None:
    text = file.read_text()
    if text.count(old) != 1:
        sys.exit(f"{file} no longer has exactly one `{old}`; update this script")
    file.write_text(text.replace(old, new))


def build_suite(copy: Path, arch: str) -> str:
    for old, new in SWITCH:
        replace(copy / "hip/hipprim/platform/amd.h", old, new)
    for number, fault in enumerate(FAULTS, 1):
        in_rust = f'std::env::var("FAULT").is_ok_and(|chosen| chosen == "{number}")'
        switch = in_rust if fault.file.endswith(".rs") else f"(fault() == {number})"
        replace(copy / fault.file, fault.sound, fault.faulty.replace("FAULT", switch))
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "faults"
    build = "cargo test --no-default-features --features rocm -p hipprim-tests --test suite"
    messages = subprocess.check_output(
        [*build.split(), "--no-run", "--message-format=json-render-diagnostics"],
        cwd=copy,
        env=os.environ | {"HIPPRIM_ARCHS": arch, "CARGO_TARGET_DIR": str(target)},
        text=True,
    )
    return str(re.findall(r'"executable":"([^"]*)"', messages)[-1])


def passes(suite: str, arch: str, fault: Fault, number: int) -> bool:
    simulator = [str(ROOT / "ci/gfxsim/run"), "--arch", arch, *fault.simulator_options.split()]
    run = subprocess.run(
        [*simulator, "--", suite, "--exact", fault.test],
        env=os.environ | {"FAULT": str(number), "HIPPRIM_DEVICE": "rocm"},
        capture_output=True,
        text=True,
    )
    return run.returncode == 0 and " 1 passed" in run.stdout


def main(arch: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "hipprim"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns("target", "bundle", ".git"))
        suite = build_suite(copy, arch)
    missed = 0
    for number, fault in enumerate(FAULTS, 1):
        if not passes(suite, arch, fault, 0):
            sys.exit(f"{fault.test} fails even with no fault")
        is_missed = passes(suite, arch, fault, number)
        print(f"{fault.name}: {'MISSED' if is_missed else 'caught'} by {fault.test}", flush=True)
        missed += is_missed
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
