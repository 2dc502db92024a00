#!/usr/bin/env bash
# The agent is a good guest: it needs only the C library, and exports only its entry points.
set -euo pipefail
export LC_ALL=C
library=$1

expect() {
  [[ $2 == "$3" ]] && return
  echo "$1: expected '$3', found '$2'"
  exit 1
}

dynamic=$(readelf --dynamic "$library")
expect "libraries beyond glibc" \
  "$(grep NEEDED <<<"$dynamic" | grep -vE '\[(libc|libm|libdl|libpthread|ld-linux[-a-z0-9]*)\.so' || true)" ""
expect "exports" "$(nm --dynamic --defined-only "$library" | awk '$2 != "A" { print $3 }' | xargs)" \
  "Agent_OnAttach Agent_OnLoad JNI_OnLoad Java_candor_Bridge_bind Java_org_openjdk_jmh_profile_AsyncProfiler_00024JavaApi_execute0"
expect "eager binding and no unloading" "$(grep -o 'NOW NODELETE' <<<"$dynamic")" "NOW NODELETE"
