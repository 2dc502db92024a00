#!/usr/bin/env python3
"""Runs `candor explain` on the services of examples/clinic, and counts how often it is right."""

import argparse
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Service:
    name: str
    code: str = ""  # of the true finding; empty if it is healthy
    method: str = ""  # that the finding must name
    java_flags: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()


SERVICES = [
    Service("linearScan", "hot_spot", "isBlocked"),
    Service("regexEachCall", "regex_compile", "isEmail"),
    Service("exceptionsAsFlow", "exceptions", "quantityOf"),
    Service("chattyLog", "logging", "audit"),
    Service("reflectionEachCall", "reflection", "property"),
    Service("boxing", "boxing", "total"),
    Service("stringInLoop", "string_building", "csv"),
    Service("badHash", "hash_collisions", "valueAt"),
    Service("formatterEachCall", "costly_object", "stamp"),
    Service("busyWait", "spinning", "nextJob"),
    Service("garbage", "garbage", "thumbnail"),
    Service("heapLeak", "heap_leak", "openSession"),
    Service("nativeLeak", "native_leak", "compress"),
    Service("classLeak", "class_leak", "loadPlugin"),
    Service("threadLeak", "thread_leak", "notifyLater"),
    Service("slowHolder", "lock_contention", "flush"),
    Service("deadlock", "deadlock", "transfer"),
    Service("smallPool", "exhausted_pool", "render"),
    Service("fewConnections", "exhausted_pool", "borrowConnection"),
    Service("slowPeer", "slow_io", "askPrice"),
    Service("pinning", "pinning", "lookUp"),
    Service("fewPermits", "permit_queue", "callBackEnd"),
    Service("rareSlowCall", "slow_calls", "refreshToken", flags=("--trace=WaitingFaults.handle",)),
    Service("explicitGc", "explicit_gc", "tidyUp"),
    Service("lateSafepoint", "time_to_safepoint", "checksum", ("-XX:+UseSerialGC",)),
    Service("neverCompiled", "interpreted", "score", ("-XX:CompileCommand=exclude,JvmFaults::score",)),
    Service("deoptimization", "deoptimization", "Rule"),
    Service("threadDumps", "vm_pauses", "watchThreads"),
    Service("idle"),
    Service("boundedCache"),
    Service("busyButEfficient"),
    Service("roomyPool"),
    Service("tidyPipeline"),
    Service("manyVirtualThreads"),
]


def explain(service: Service, jdk: str, classes: str, profile: Path) -> str:
    command = [f"{jdk}/bin/java", "-Xmx512m", *service.java_flags, "-cp", classes, "Clinic", service.name]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as jvm:
        try:
            time.sleep(3)
            flags = ["-d", "10", "--json", "-o", str(profile), *service.flags]
            candor = [str(ROOT / "dist/bin/candor"), "explain", str(jvm.pid), *flags]
            return subprocess.run(candor, check=True, capture_output=True, text=True).stdout
        finally:
            jvm.kill()


def judge(service: Service, answer: str) -> bool:
    problems = [one for one in json.loads(answer)["findings"] if one["severity"] == "problem"]
    is_right = not service.code and not problems
    for problem in problems[:2]:
        words = " ".join([problem["title"], *problem["evidence"]["text"]])
        is_right |= problem["code"] == service.code and service.method in words
    print(f"{service.name:20} {'right' if is_right else 'WRONG'}", *(one["code"] for one in problems), flush=True)
    return is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="services, or `faulty` or `healthy` (all)")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--jdk", default="21", help="only JDK 21 to 23 have every fault")
    parser.add_argument("--keep", type=Path, help="a folder for the profiles")
    arguments = parser.parse_args()
    jdk = subprocess.check_output([ROOT / "scripts/jdk", arguments.jdk], text=True).strip()
    verdicts: dict[str, list[bool]] = {"faulty": [], "healthy": []}
    with tempfile.TemporaryDirectory() as classes:
        subprocess.run([f"{jdk}/bin/javac", "-d", classes, *ROOT.glob("examples/clinic/*.java")], check=True)
        for turn in range(arguments.rounds):
            for service in SERVICES:
                kind = "faulty" if service.code else "healthy"
                if not arguments.names or {service.name, kind} & set(arguments.names):
                    profile = (arguments.keep or Path(classes)) / f"{service.name}-{turn}.jfr"
                    verdicts[kind].append(judge(service, explain(service, jdk, classes, profile)))
    for kind, results in verdicts.items():
        print(f"{kind}: right in {sum(results)} of {len(results)} runs")


if __name__ == "__main__":
    main()
