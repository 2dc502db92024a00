#!/usr/bin/env bash
# Times how long large pages take to open and to answer. docs/page.md has the figures.
set -euo pipefail
cd "$(dirname "$0")/../.."

scripts/setup build page
scripts/bazel build //test/page:make_page
NODE_PATH=$(test/page/tools.sh) MAKE_PAGE=bazel-bin/test/page/make_page node test/page/benchmark.js
