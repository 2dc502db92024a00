#!/usr/bin/env bash
# Usage: run_test.sh MAKE_PAGE TEST...
set -euo pipefail

export MAKE_PAGE=$1
export NODE_PATH=${CANDOR_NODE_MODULES:?run this test with scripts/test}
status=0
for test in "${@:2}"; do
  node "$test" || status=1
done
exit "$status"
