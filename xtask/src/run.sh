#!/bin/sh
# Runs the packed tests, the benchmarks, or both. It needs a C++ compiler, and NVRTC for a GPU.
here=$(cd "$(dirname "$0")" && pwd)
export ANYWARP_TEST_TOOLS="$here/tools" ANYWARP_TEST_COMMAND="$here/bin/anywarp"
"$ANYWARP_TEST_COMMAND" devices
status=0
for kind in ${1:-tests benchmarks}; do
    for program in "$here/$kind"/*; do
        echo "== $kind: $(basename "$program")"
        "$program" || status=1
    done
done
exit $status
