#!/bin/sh
# Runs what `cargo xtask pack` packed: `doctor`, `tests`, `example`, `benchmarks`, or by default all.
# The example needs only a driver; the rest need a C++ compiler, and NVRTC or ROCm for a GPU.
#
# `hip-on-cuda` runs the HIP back end's tests on an NVIDIA GPU, through a library that forwards.
here=$(cd "$(dirname "$0")" && pwd)
export ANYWARP_TEST_TOOLS="$here/tools" ANYWARP_TEST_COMMAND="$here/bin/anywarp"
export ANYWARP_TEST_PROGRAMS="$here/programs"
status=0

# The example must be right on a GPU with an empty cache, and the loader must open no compiler.
example() {
    folder=$(mktemp -d) && mkdir "$folder/cache" || return 1
    ANYWARP_CACHE_DIR="$folder/cache" LD_DEBUG=files LD_DEBUG_OUTPUT="$folder/loader" \
        "$here/bin/shipped" >"$folder/printed"
    cat "$folder/printed"
    problem=
    grep -qE '^device: (cuda|hip)' "$folder/printed" || problem="it did not run on a GPU"
    grep -q 'come to 1000000$' "$folder/printed" && grep -q 'at 1.5, 8$' "$folder/printed" ||
        problem="its results are wrong"
    grep -q 'libc\.so' "$folder"/loader.* || problem="the loader kept no log"
    if grep -qE 'libnvrtc|libhiprtc' "$folder"/loader.*; then problem="it loaded a compiler"; fi
    rmdir "$folder/cache" || problem="it wrote in the cache"
    rm -r "$folder"
    echo "${problem:+FAILED: }${problem:-ok: it ran on the GPU, and loaded no compiler}"
    [ -z "$problem" ]
}

# The report must be of a GPU, and only BLAS may be skipped, since its library is optional.
doctor() {
    echo "== doctor"
    report=$("$ANYWARP_TEST_COMMAND" doctor)
    passed=$?
    printf '%s\n' "$report" | sed -n '/^Checks/,$p'
    [ $passed = 0 ] && printf '%s\n' "$report" | grep -qE '^  device +ok .* (cuda|hip):' &&
        ! printf '%s\n' "$report" | grep -v '^  blas ' | grep -qE '^  [a-z-]+ +skipped '
}

run() {
    for program in "$@"; do
        echo "== ${program#"$here"/}"
        "$program" || status=1
    done
}

"$ANYWARP_TEST_COMMAND" devices
for kind in ${1:-doctor tests example benchmarks}; do
    if [ "$kind" = example ]; then
        echo "== example"
        example || status=1
    elif [ "$kind" = doctor ]; then
        doctor || status=1
    elif [ "$kind" != hip-on-cuda ]; then
        run "$here/$kind"/*
    elif [ -d "$here/hip-on-cuda" ]; then
        (
            export ROCM_PATH="$here/hip-on-cuda" ANYWARP_DEVICE=hip:1
            doctor || status=1
            run "$here/tests/ordering"
            # The library that forwards has no math libraries. One program waits for a stream while it
            # holds up another, so it needs more than one queue.
            "$here/tests/programs" ::gpu --skip libraries --skip numerics --skip blas || status=1
            # All streams now share one hardware queue, which is the worst that ROCm may do.
            export GPU_MAX_HW_QUEUES=1
            run "$here/tests/conformance" "$here/tests/runtime"
            exit $status
        ) || status=1
    else
        echo "the library was not packed; run \`cargo xtask amd\` first, for AMD's headers" >&2
        status=1
    fi
done
exit $status
