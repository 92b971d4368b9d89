#!/bin/sh
# Runs what `cargo xtask pack` packed: `tests`, `benchmarks`, or by default both. It needs a C++
# compiler, and NVRTC or ROCm for a GPU.
#
# `hip-on-cuda` runs the HIP back end's tests on an NVIDIA GPU, through a library that forwards.
here=$(cd "$(dirname "$0")" && pwd)
export ANYWARP_TEST_TOOLS="$here/tools" ANYWARP_TEST_COMMAND="$here/bin/anywarp"
status=0

run() {
    for program in "$@"; do
        echo "== ${program#"$here"/}"
        "$program" || status=1
    done
}

"$ANYWARP_TEST_COMMAND" devices
for kind in ${1:-tests benchmarks}; do
    if [ "$kind" != hip-on-cuda ]; then
        run "$here/$kind"/*
    elif [ -d "$here/hip-on-cuda" ]; then
        (
            export ROCM_PATH="$here/hip-on-cuda" ANYWARP_DEVICE=hip:1
            run "$here/tests/conformance" "$here/tests/runtime" "$here/tests/ordering"
            exit $status
        ) || status=1
    else
        echo "the library was not packed; run \`cargo xtask amd\` first, for AMD's headers" >&2
        status=1
    fi
done
exit $status
