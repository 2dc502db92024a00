#!/usr/bin/env bash
# The code that the signal handler runs may call nothing outside itself but what is listed here,
# and libgcc's atomic operations on aarch64.
set -euo pipefail
export LC_ALL=C

allowed=(
  _GLOBAL_OFFSET_TABLE_ __errno_location __stack_chk_fail
  clock_gettime ioctl memcpy memset sched_getcpu sigaction sigaddset syscall
)

archives=()
for file in "$@"; do
  [[ $file != *.a ]] || archives+=("$file")
done
symbols() { nm --format=just-symbols "$1" "${archives[@]}" | sort -u; }

symbols --defined-only | grep SignalHandler >/dev/null || {
  echo "the handler is not among ${archives[*]}"
  exit 1
}
forbidden=$(comm -23 <(symbols --undefined-only | grep -v '^__aarch64_\(cas\|swp\|ld\)') <(
  { symbols --defined-only && printf '%s\n' "${allowed[@]}"; } | sort -u
))
if [[ -n $forbidden ]]; then
  echo "not known to be async-signal-safe:"
  c++filt <<<"$forbidden"
  exit 1
fi
