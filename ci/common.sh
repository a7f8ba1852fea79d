# shellcheck shell=bash
# Sourced by the scripts in this folder.
#
# With HIPPRIM_SIMULATOR=ci/gfxsim/run, the simulator stands in for an AMD GPU. Without it, programs
# run on the real GPU, but for the scripts that ask what no real GPU can be made to do.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Each compiler reads its own variable. Warnings are errors only with HIPPRIM_DENY_WARNINGS, which
# CI sets for the compilers that it knows: a newer one must not fail an owner's checks.
export CXXFLAGS="-Wall -Wextra${HIPPRIM_DENY_WARNINGS:+ -Werror}"
export HIPCC_COMPILE_FLAGS_APPEND=$CXXFLAGS
export NVCC_APPEND_FLAGS="-Xcompiler=${CXXFLAGS// /,}${HIPPRIM_DENY_WARNINGS:+ -Werror=all-warnings}"

# Every ROCm script builds the same packages and features, so that they share one build.
# shellcheck disable=SC2034
rocm=(--no-default-features --features rocm)

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS" >&2; }

die() {
    echo "$0: $*" >&2
    exit 1
}

# refuses PATTERN COMMAND...: it must fail and say that. All that it said is left in $message.
refuses() {
    message=$("${@:2}" 2>&1) && die "\`${*:2}\` did not fail with: $1"
    grep -m 1 -- "$1" <<<"$message" || die "$message"
}

[[ ${HIPPRIM_SIMULATOR:-} != */* ]] || HIPPRIM_SIMULATOR=$(realpath "$HIPPRIM_SIMULATOR")
needs_simulator() { export HIPPRIM_SIMULATOR=${HIPPRIM_SIMULATOR:-$PWD/ci/gfxsim/run}; }
# On some targets rocPRIM 6.4's segmented sort reads one word past its LDS, to no ill effect.
export GFXSIM_LAX_LDS_READS_IN=rocprim::detail::segmented_sort

# build_for ARCH...: unless HIPPRIM_ARCHS already says what to build.
build_for() {
    local IFS=,
    export HIPPRIM_DEVICE=${HIPPRIM_DEVICE:-rocm} HIPPRIM_ARCHS=${HIPPRIM_ARCHS:-$*}
}

# on_amd ARCH [SIMULATOR OPTIONS] -- PROGRAM...
on_amd() {
    if [[ -n ${HIPPRIM_SIMULATOR:-} ]]; then
        "$HIPPRIM_SIMULATOR" --arch "$@"
    else
        while [[ $1 != -- ]]; do shift; done
        "${@:2}"
    fi
}

# executable NAME CARGO ARGUMENTS...: builds, and prints the path of that test or program.
executable() {
    cargo "${@:2}" --message-format=json-render-diagnostics |
        sed -n "s|.*\"executable\":\"\\([^\"]*/$1\\(-[0-9a-f]\\{16\\}\\)\\?\\)\".*|\\1|p" | tail -n 1 | grep .
}

# kernels_folder [CARGO ARGUMENTS]: builds the tests for ROCm, and prints hipprim's OUT_DIR.
kernels_folder() {
    cargo test "${rocm[@]}" --no-run --message-format=json-render-diagnostics "$@" |
        sed -n 's|.*"out_dir":"\([^"]*/hipprim-[0-9a-f]*/out\)".*|\1|p'
}

# alone ROOT PROGRAM: copies a program to ROOT/program, with no libraries but those that it links.
# `chroot ROOT /program` then runs it on a machine with no ROCm.
alone() {
    mkdir -p "$1"
    cp "$2" "$1/program"
    with_libraries "$1" "$2"
}
with_libraries() { ldd "$2" | grep -o '/[^ ]*' | xargs cp --parents --target-directory "$1"; }

# side_by_side FUNCTION ITEM...: calls it for each item, one per core, and prints each one's output whole.
side_by_side() {
    local logs item failed=0 index=0
    logs=$(mktemp -d)
    for item in "${@:2}"; do
        while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n || true; done
        (
            "$1" "$item"
            touch "$logs/$index.passed"
        ) >"$logs/$index" 2>&1 &
        index=$((index + 1))
    done
    wait
    index=0
    for item in "${@:2}"; do
        step "$1 $item"
        cat "$logs/$index"
        [[ -e $logs/$index.passed ]] || failed=1
        index=$((index + 1))
    done
    rm -r "$logs"
    ((failed == 0)) || die "$1 failed; see above"
}
