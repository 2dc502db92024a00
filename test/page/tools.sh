#!/usr/bin/env bash
# Prints the node_modules folder of the page's tests and linters, installing it if need be.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=../../scripts/common.sh
source "$here/../../scripts/common.sh"

# A folder for each lock file, so that checkouts of different ages can share $TOOLS.
prefix=$TOOLS/page-$(sha256sum <"$here/package-lock.json" | cut -c1-12)
if [[ ! -e $prefix/installed ]]; then
  if ! have node || ! have npm; then
    [[ -z ${CANDOR_SKIP_SETUP:-} ]] || die "install Node.js 18 or later, and npm"
    debian_install nodejs npm
  fi
  say "installing from npm into $prefix"
  mkdir -p "$prefix"
  cp "$here/package.json" "$here/package-lock.json" "$prefix"
  (cd "$prefix" && npm ci --include=dev --ignore-scripts --no-audit --no-fund >&2)
  touch "$prefix/installed"
fi
echo "$prefix/node_modules"
