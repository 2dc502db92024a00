"""What the events cost that hook native code or look at other threads."""

import os
import time
from functools import partial

from overhead import JVM_FLAGS, percent_of
from rig import Jvm, Rig, begin_table, in_turns, print_heading, print_row, row, spread


def last_figure(rig: Rig, arguments: list[str]) -> float:
    return float(rig.run(rig.java(*arguments)).split()[-1])


def malloc(rig: Rig) -> None:
    flags: dict[str, list[str]] = {"Candor": rig.candor.flags("event=nativemem+nativelive"), "none": []}
    if peer := rig.libraries.get("async-profiler"):
        flags["async-profiler"] = [f"-agentpath:{peer}=start,nativemem=512k,quiet,jfr,file=/dev/null"]
    results = in_turns({name: partial(last_figure, rig, chosen + ["Blocks"]) for name, chosen in flags.items()}, rig.repeats)
    begin_table()
    row("ns added to a malloc and its free", {who: [took - plain for took, plain in zip(runs, results["none"])]
                                              for who, runs in results.items()})


def parked(rig: Rig) -> None:
    choices: dict[str, list[str]] = {"no agent": [], "`wall+lock`": rig.candor.flags("event=wall+lock"), "`all`": rig.candor.flags("event=all")}
    print_heading("% of a core", *choices)
    for count in (100_000, 1_000_000):
        results = in_turns({name: partial(last_figure, rig, chosen + ["-Xmx3g", "Parked", str(count)])
                            for name, chosen in choices.items()}, rig.repeats)
        print_row(f"{count:,} parked virtual threads", *(spread(runs) for runs in results.values()))


def cpu_seconds_a_round(jvm: Jvm) -> float:
    time.sleep(1.5)
    rounds, seconds = jvm.progress().rounds, jvm.cpu_seconds()
    time.sleep(2.5)
    return (jvm.cpu_seconds() - seconds) / (jvm.progress().rounds - rounds)


def everything(rig: Rig) -> None:
    """Switches all events on and off in one warm JVM, and compares each stretch with the two beside it.

    On one core: with two, a request costs up to twice as much whenever the kernel puts client and server apart.
    """
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    with rig.started([*one_core, *rig.java(*JVM_FLAGS, *rig.candor.flags("start=0"), "Work", "shop")]) as jvm:
        pid = str(jvm.process.pid)
        time.sleep(30)
        never = [cpu_seconds_a_round(jvm) for _ in range(3)]
        without, extra = [never[-1]], []
        for _ in range(rig.seconds // 8):
            rig.run([rig.command, "start", pid, "-e", "all", "-o", f"{rig.folder}/out.pb.gz"])
            with_all = cpu_seconds_a_round(jvm)
            rig.run([rig.command, "stop", pid])
            without.append(cpu_seconds_a_round(jvm))
            extra.append(2 * with_all / (without[-2] + without[-1]) - 1)
    print_heading("% more CPU time for a request to the tutorial's server", "Candor")
    print_row("with `event=all`", str(percent_of(extra)))
    print_row("after `stop`, against before the first `start`", str(percent_of([later * len(never) / sum(never) - 1 for later in without[1:]])))
