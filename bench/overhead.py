"""All that sampling costs a program, by switching it on and off in one warm JVM."""

import math
import re
import statistics
from typing import NamedTuple

from rig import Rig, print_heading, print_row

# A small young generation spreads the collections evenly over the stretches.
JVM_FLAGS = ["-XX:+UseSerialGC", "-Xms512m", "-Xmx512m", "-Xmn32m"]
TIMES_THE_DEFAULT_RATE = {"cpu": 50, "alloc": 10}
WORKLOADS = {"h2": "H2", "javac": "javac", "shop": "the tutorial's server"}


class Percent(NamedTuple):
    median: float
    error: float

    def __str__(self) -> str:
        return f"{self.median:.1f} ± {self.error:.1f}"


def percent_of(shares: list[float]) -> Percent:
    """With the standard error of a median, from the quartiles."""
    low, median, high = statistics.quantiles(shares)
    return Percent(100 * median, 93 * (high - low) / math.sqrt(len(shares)))


def ratios(rig: Rig, workload: str, what: str, profiler: str) -> list[tuple[float, float]]:
    """Of CPU time and of wall time, with the profiler over without."""
    library = str(rig.libraries.get(profiler, ""))
    printed = rig.run(rig.java(*JVM_FLAGS, "OnOff", str(rig.seconds), workload, what, profiler, library))
    return [(float(cpu), float(wall)) for cpu, wall in re.findall(r"^ratios (\S+) (\S+)$", printed, re.M)]


def overhead(rig: Rig) -> None:
    profilers = [*(p.name for p in rig.samplers), "JFR", "an empty agent"]
    print_heading("% more CPU time", *profilers)
    for workload, title in WORKLOADS.items():
        at_defaults = []
        for what, times in TIMES_THE_DEFAULT_RATE.items():
            extra = [percent_of([cpu - 1 for cpu, _ in ratios(rig, workload, what, name)]) for name in profilers]
            print_row(f"{title}, `{what}` at {times} times the rate", *map(str, extra))
            # The CPU clock counts the profiler's time too, so a slowed program takes more samples for the same work.
            slowing = 1 + extra[0].median / 100 if what == "cpu" else 1
            at_defaults.append(Percent(extra[0].median / times / slowing, extra[0].error / times / slowing**2))
        total, error = sum(part.median for part in at_defaults), math.hypot(*(part.error for part in at_defaults))
        print_row(f"{title}, `cpu+alloc` at the defaults, derived", f"{total:.2f} ± {error:.2f}")


def storm(rig: Rig) -> None:
    profilers = [*(p.name for p in rig.samplers), "JFR", "an empty agent"]
    print_heading("% fewer", *profilers)
    lost = [percent_of([1 - 1 / wall for _, wall in ratios(rig, "storm", "threads", name)]) for name in profilers]
    print_row("short threads started and joined", *map(str, lost))
