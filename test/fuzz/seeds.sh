#!/usr/bin/env bash
# Fills a folder with a fuzzer's first inputs. Usage, from the root: seeds.sh TARGET FOLDER
set -euo pipefail

folder=$2
candor=dist/bin/candor
saved=(test/formats/saved/*.pb.gz)

# Each line of the input becomes a file, with escapes such as \r\n expanded.
one_file_a_line() {
  local line number=0
  while IFS= read -r line; do
    number=$((number + 1))
    printf '%b' "$line" >"$folder/$1-$number"
  done
}

code_in_docs() { grep -oh $'`[^`]*`' "$@" | tr -d '`' | sort -u; }

strings_in_tests() { grep -oh '"[^"]*"' "$@" | tr -d '"' | sort -u; }

options() {
  code_in_docs docs/options.md | one_file_a_line docs
  strings_in_tests test/unit/options_test.cc | one_file_a_line test
}

launch() {
  strings_in_tests test/unit/jvm_facts_test.cc | one_file_a_line test
  printf '0::/a/b\0003 2 0:9 / /cg rw - cgroup2 none rw\000150000 100000\0001000' >"$folder/groups"
}

commands() {
  code_in_docs docs/controller.md | one_file_a_line docs
  strings_in_tests test/unit/session_test.cc | one_file_a_line test
  one_file_a_line request <<'END'
token secret set interval 5 ms 20 ms
GET /debug/pprof/profile?seconds=3&threads HTTP/1.1\r\nHost: 127.0.0.1:1\r\nAuthorization: Bearer secret\r\n\r\n
GET / HTTP/1.0\r\nHost: [::1]\r\nAuthorization: Basic eDpzZWNyZXQ=\r\nUser-Agent: Mozilla/5.0\r\n\r\n
GET / HTTP/1.1\r\nHost: localhost\r\nOrigin: http://localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n\r\n
POST / HTTP/1.1\r\nContent-Length: 3\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n
END
}

collapsed() {
  local file
  for file in "${saved[@]}"; do
    $candor convert - <"$file" --threads --lines --sig --ann >"$folder/${file##*/}.collapsed"
  done
  strings_in_tests test/formats/read_collapsed_test.cc | one_file_a_line test
}

# Uncompressed, since no mutation would get past gzip's checksum.
pprof() {
  local file
  for file in "${saved[@]}"; do gzip -dc "$file" >"$folder/$(basename "$file" .gz)"; done
  $candor convert test/jfr/saved/format1.jfr --cpu --pprof | gzip -dc >"$folder/from-jfr.pb"
  $candor run -o "$folder/jvm.pb.gz" -- "$(scripts/jdk 17)/bin/java" -version 2>/dev/null
  gzip -df "$folder/jvm.pb.gz"
  # The reader of pprof files is given OTLP too. Under another scope's name, it reads the tables.
  $candor convert test/jfr/saved/format1.jfr --otlp >"$folder/own.otlp"
  LC_ALL=C sed 's/candor/others/g' "$folder/own.otlp" >"$folder/other.otlp"
  printf 'a;b 0.5\n' | $candor convert - --pprof | gzip -dc >"$folder/bare.pb"
  # Its ledger has histograms.
  [[ ! -f $folder/waits.pb ]] || return 0
  "$(scripts/jdk 17)/bin/java" "-agentpath:dist/lib/libcandor.so=event=lock,trace=Busy.*:1ms,file=$folder/waits.pb.gz" \
    test/jfr/Busy.java >/dev/null
  gzip -d "$folder/waits.pb.gz"
}

jfr() {
  local jdk
  cp test/jfr/saved/format1.jfr "$folder/own.jfr"
  cat "$folder/own.jfr" "$folder/own.jfr" >"$folder/two-chunks.jfr"
  # Without the name of the exact profile's type, the events are read as another tool's.
  LC_ALL=C sed 's/ExactProfile/OtherProfile/' "$folder/own.jfr" >"$folder/events.jfr"
  [[ ! -f $folder/jdk.jfr ]] || return 0
  jdk=$(scripts/jdk 17)
  $candor run -o "$folder/jvm.jfr" -- "$jdk/bin/java" -version 2>/dev/null
  "$jdk/bin/javac" -d "$folder/classes" test/jfr/Busy.java
  "$jdk/bin/java" -cp "$folder/classes" "-XX:StartFlightRecording=filename=$folder/jdk.jfr,settings=none$(
    printf ',+jdk.%s#enabled=true' ActiveSetting ExecutionSample GCPhasePause JavaMonitorEnter \
      JVMInformation ObjectAllocationSample ThreadPark
  ),+jdk.ExecutionSample#period=20ms,+jdk.ObjectAllocationSample#throttle=20/s" Busy >/dev/null
  rm -r "$folder/classes"
}

# A log of the older records, and one of the newer.
hpl() {
  local id='\0\0\0\0\0\0\0\x07' one='\0\0\0\x01' none='\0\0\0\0'
  local holder='\0\0\0\x03LA;' name='\0\0\0\x01f'
  one_file_a_line log <<END
\x01$one$id\x02$one$id\x03$id$none$holder$name\x01\xff\xff\xff\xfb$id
\x04$id$name\x0b$one$id$id$id\x15$one$one$id\x1f$id$none$holder$none$name$name$none
END
}

elf() {
  local small=(clang++ -std=c++20 -O1 -I. -shared -fPIC -nostdlib -z noseparate-code -z norelro)
  "${small[@]}" -DHIDDEN=Hidden -Wl,--hash-style=sysv test/native/plugin.cc -o "$folder/plugin.so"
  "${small[@]}" -Wl,--hash-style=gnu test/native/chains.cc -o "$folder/chains.so"
  # The demangler is not instrumented, so the fuzzer would not find a name that doubles by itself.
  local doubling=_Z1f1PIiiE last
  for last in {0..9} {A..T}; do doubling+=S_IS${last}_S${last}_E; done
  objcopy --redefine-sym "_ZL6HiddenPFvPvES_=$doubling" "$folder/plugin.so" "$folder/mangled.so"
  objcopy --strip-all --add-gnu-debuglink="$folder/plugin.so" "$folder/plugin.so" "$folder/linked.so"
}

classfile() { "$(scripts/jdk 17)/bin/javac" -g -d "$folder" test/programs/*.java; }

mkdir -p "$folder"
"$1"
