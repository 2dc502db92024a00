"""Runs hostile programs under the agent, one after another, and fails if any comes to harm."""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import plan
from trial import Fault, Tools, Trial

COLLECTORS = ("Serial", "Parallel", "ConcMarkSweep", "G1", "Shenandoah", "Z", "GenerationalZ")
CYCLES_A_MINUTE = 100
MOST_CYCLES = 1000
SLOWDOWN = 10  # under qemu or the sanitizers, where the first run would otherwise take all the time


def collectors_of(home: Path, environment: dict[str, str]) -> list[str]:
    """Those that start there: ZGC needs addresses that ASan takes."""
    def exists(collector: str) -> bool:
        done = subprocess.run([home / "bin/java", *plan.collector_flags(collector), "-Xmx1g", "-version"],
                              capture_output=True, env=os.environ | environment)
        return done.returncode == 0 and b"Ignoring option" not in done.stderr + done.stdout

    return [collector for collector in COLLECTORS if exists(collector)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/torture", description=__doc__)
    parser.add_argument("minutes", nargs="?", type=int, default=20, choices=range(1, 601), metavar="MINUTES", help="20 by default")
    parser.add_argument("--sanitize", action="store_true", help="build the agent with ASan and UBSan")
    parser.add_argument("--emulate", action="store_true", help="run the build for aarch64 under qemu")
    parser.add_argument("--seed", type=int, default=0, help="another mix of collectors, flags and endings")
    parser.add_argument("--run", type=int, metavar="N", help="repeat that run alone")
    for hidden in ("--dist", "--libraries", "--agent", "--output"):
        parser.add_argument(hidden, type=Path, help=argparse.SUPPRESS)
    for hidden in ("--jdk", "--env"):
        parser.add_argument(hidden, action="append", default=[], type=lambda text: text.split("=", 1), help=argparse.SUPPRESS)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    # In the background it is ignored. The JVMs would inherit that, and -Xcheck:jni complain.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    tools = Tools({int(version): Path(home) for version, home in arguments.jdk}, arguments.dist, arguments.libraries,
                  arguments.agent, dict(arguments.env))
    collectors = {jdk: collectors_of(home, dict(arguments.env)) for jdk, home in tools.jdks.items()}
    end = time.monotonic() + 60 * arguments.minutes
    totals: Counter[str] = Counter()
    met: set[tuple[int, str]] = set()
    while time.monotonic() < end:
        run = plan.choose(arguments.seed, totals["runs"] if arguments.run is None else arguments.run, collectors)
        # One JVM takes a long series of cycles.
        least_cycles = min(CYCLES_A_MINUTE * arguments.minutes, MOST_CYCLES) if run.number == 0 else 0
        if arguments.emulate or arguments.sanitize:
            least_cycles //= SLOWDOWN
        if least_cycles:
            run = replace(run, control="cycles")
        if arguments.sanitize:
            # Such a child calls malloc, and hangs if it inherited one of ASan's own locks.
            run = replace(run, flags=tuple(flag for flag in run.flags if flag != plan.LAUNCH_BY_FORK))
        folder = arguments.output / f"{arguments.seed}-{run.number}-{totals['runs']}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        totals["runs"] += 1
        met.add((run.jdk, run.collector))
        try:
            tally = Trial(run, tools, folder).carry_out(min(1 + arguments.minutes / 4, 5), least_cycles)
        except Fault as fault:
            totals["faults"] += 1
            print(f"FAULT {run}\n      {fault}; see {folder}", flush=True)
            continue
        totals.update(vars(tally))
        print(f"{tally.cpu_samples:7} {run}", flush=True)
        shutil.rmtree(folder)
    print(f"{totals['faults']} faults in {totals['runs']} runs, on {len(met)} of {sum(map(len, collectors.values()))} pairs of JDK "
          f"and collector; {totals['cpu_samples']:,} CPU samples, {totals['other_samples']:,} others, "
          f"{totals['cycles']:,} cycles of attach and stop")
    return 1 if totals["faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
