#!/usr/bin/env bash
# Runs the commands of docs/tutorial.md as they stand, and checks what its text promises.
set -euo pipefail
work=$(mktemp -d)
trap 'pkill -f -x "java Shop $PORT" || true; rm -rf "$work"' EXIT
install -D src/cli/candor "$work/bin/candor"
install -D src/agent/libcandor.so "$work/lib/libcandor.so"
install -m 644 examples/Shop.java "$work"
# shellcheck disable=SC2016  # These are Markdown's fences.
sed -n '/^```sh$/,/^```$/ { /^```/d; p }' docs/tutorial.md >"$work/steps.sh"

export PATH=$work/bin:$CANDOR_JDK_17/bin:$PATH PORT=$((20000 + RANDOM % 10000))
cd "$work"
bash steps.sh | tee shown.txt

expect() {
  [[ $2 == "$3" ]] && return
  echo "$1: expected '$3', found '$2'"
  exit 1
}
first_method() { candor report "$1" --top 1 | grep -o -m 1 'Shop\.[A-Za-z]*'; }

expect "what explain names" "$(grep -o -m 1 "Shop.isOnSale" <(candor explain shop.jfr))" Shop.isOnSale
expect "the CPU hot spot" "$(first_method before.pb.gz)" Shop.isOnSale
expect "the allocation hot spot" "$(first_method before.alloc.pb.gz)" Shop.receipt
expect "the lock" "$(first_method before.lock.pb.gz)" Shop.book
expect "the leak" "$(first_method before.live.pb.gz)" Shop.remember
expect "the slow calls" "$(candor report slow.jfr -e wall --slower-than 9ms --top 1 | grep -o -m 1 'Shop\.[A-Za-z]*')" Shop.book
expect "record's summary" "$(grep -A 1 -E ' method$' shown.txt | grep -o -m 4 'Shop\.[A-Za-z]*' | xargs)" \
  "Shop.isOnSale Shop.receipt Shop.book Shop.remember"
expect "what diff names" "$(sed -n '/^change /,/^$/p' shown.txt | awk 'NR > 1 { print $NF }' | xargs)" Shop.isOnSale
expect "the pages" "$(find before.html diff.html -size +10k | wc -l)" 2
