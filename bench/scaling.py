"""How Candor's cost grows at ten times the size."""

import json
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from rig import Rig, in_turns, print_heading, print_row, spread

Cost = tuple[float, float]


def ledger_of(rig: Rig, pid: int) -> dict[str, float]:
    rig.run([rig.command, "stop", str(pid), "-o", "/dev/null", "--ledger", "ledger.json"])
    ledger: dict[str, float] = json.loads((rig.folder / "ledger.json").read_text())
    return ledger


def threads(rig: Rig, count: int) -> Cost:
    with rig.started(rig.java(*rig.candor.flags("event=wall"), "Work", "threads", str(count))) as jvm:
        jvm.progress()
        time.sleep(2)
        before = jvm.cpu_seconds("candor-")
        time.sleep(4)
        return (jvm.cpu_seconds("candor-") - before) / 4 * 100, ledger_of(rig, jvm.process.pid)["own_memory_bytes"]


def classes(rig: Rig, count: int) -> Cost:
    with rig.started(rig.java("Work", "classes", str(count))) as jvm:
        jvm.progress()
        took = rig.seconds_to_run([rig.command, "start", str(jvm.process.pid), "--memory=1g"])
        return took * 1e3, ledger_of(rig, jvm.process.pid)["own_memory_bytes"]


def stacks(rig: Rig, count: int) -> Cost:
    options = "event=alloc,alloc=0,onlythreads=stacks,memory=1g,lines,ledger=ledger.json"
    with rig.started(rig.java(*rig.candor.flags(options), "Work", "stacks", str(count))) as jvm:
        jvm.progress()
        rig.run([rig.command, "stop", str(jvm.process.pid)])
        return jvm.cpu_seconds("candor-") * 1e3, json.loads((rig.folder / "ledger.json").read_text())["own_memory_bytes"]


def scaling(rig: Rig) -> None:
    print_heading("Input", "Time is", "Time", "At ten times", "Factor", "MiB", "At ten times", "Factor")
    cases: list[tuple[str, str, Callable[[Rig, int], Cost], int]] = [
        ("idle threads, `wall`", "% of a core, own threads", threads, 200),
        ("classes, each of its own loader", "ms to attach", classes, 10_000),
        ("distinct stacks", "ms of own threads, with writing", stacks, 100_000),
    ]
    for name, meaning, measure, size in cases:
        costs = in_turns({str(times): partial(measure, rig, times * size) for times in (1, 10)}, rig.repeats)
        cells = [f"{size:,} {name}", meaning]
        for index, unit in enumerate((1, 1 << 20)):
            small, large = ([cost[index] / unit for cost in runs] for runs in costs.values())
            cells += [spread(small), spread(large), f"{median(large) / median(small):.1f}"]
        print_row(*cells)
