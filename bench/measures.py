"""What Candor costs beside its peers. Each function prints one table."""

import struct
import time
from functools import partial

from rig import Jvm, Profiler, Rig, begin_table, in_turns, row

COLD_SECONDS = 6
WARM_FROM_SECOND = 16
WARM_SECONDS = 8


def samples(rig: Rig) -> None:
    """A JVM's first seconds, and later ones of the same run."""

    def microseconds(profiler: Profiler, program: list[str]) -> dict[str, float]:
        def read(jvm: Jvm) -> tuple[int, float, float]:
            signals, handler_ns = struct.unpack("qq", (rig.folder / "handler.times").read_bytes())
            return signals, handler_ns / 1e3, jvm.cpu_seconds(profiler.thread_prefix) * 1e6

        def during(jvm: Jvm, seconds: int) -> tuple[float, float]:
            before = read(jvm)
            time.sleep(seconds)
            signals, in_handler, in_threads = (new - old for new, old in zip(read(jvm), before))
            return in_handler / signals, (in_handler + in_threads) / signals

        command = ["env", f"LD_PRELOAD={rig.folder}/timer.so", *rig.java(*profiler.flags(""), "Work", *program)]
        with rig.started(command) as jvm:
            jvm.progress()
            _, cold = during(jvm, COLD_SECONDS)
            time.sleep(WARM_FROM_SECOND - COLD_SECONDS)
            handler, warm = during(jvm, WARM_SECONDS)
        return {"µs in the handler, warm": handler, "µs a sample with own threads, warm": warm,
                "the same from a cold start": cold}

    begin_table()
    for name, program in {"H2": ["h2"], "javac": ["javac"], "1,000 frames": ["deep", "1000"]}.items():
        results = in_turns({p.name: partial(microseconds, p, program) for p in rig.samplers}, rig.repeats)
        for measure in results["Candor"][0]:
            row(f"{measure}: {name}", {who: [run[measure] for run in runs] for who, runs in results.items()})


def hello(rig: Rig) -> None:
    def run(flags: list[str]) -> tuple[float, float]:
        took = rig.seconds_to_run(["/usr/bin/time", "-o", "peak", "-f", "%M", *rig.java(*flags, "Hello")])
        return took * 1e3, int((rig.folder / "peak").read_text()) / 1024

    flags = {p.name: p.flags("") for p in [*rig.samplers, rig.jfr]} | {"none": [], "idle": rig.candor.flags("start=0")}
    results = in_turns({name: partial(run, chosen) for name, chosen in flags.items()}, 7 * rig.repeats)
    begin_table()
    for index, unit in enumerate(("ms added to a hello-world", "MiB added to its peak")):
        added = {who: [run[index] - plain[index] for run, plain in zip(runs, results["none"])] for who, runs in results.items()}
        row(unit, added)
        row("the same, loaded but idle", {"Candor": added["idle"]})


def virtual(rig: Rig) -> None:
    def milliseconds(flags: list[str]) -> float:
        return float(rig.run(rig.java(*flags, "Million")).split()[-1])

    flags = {p.name: p.flags("") for p in [*rig.samplers, rig.jfr]} | {"none": [], "idle": rig.candor.flags("start=0")}
    floor = f"-agentpath:{rig.folder}/floor.so"
    floors = {"an empty agent": [floor]} | {f"an empty agent with {event} on": [f"{floor}={event}"]
                                            for event in ("ThreadStart", "ThreadEnd", "ClassLoad", "ClassPrepare")}
    flags |= floors
    results = in_turns({name: partial(milliseconds, chosen) for name, chosen in flags.items()}, 2 * rig.repeats)
    ratios = {who: [took / plain for took, plain in zip(runs, results["none"])] for who, runs in results.items()}
    begin_table()
    row("times as long for a million virtual threads", ratios, 2)
    row("the same, loaded but idle", {"Candor": ratios["idle"]}, 2)
    for name in floors:
        row(f"the same, {name} in Candor's place", {"Candor": ratios[name]}, 2)


def calls(rig: Rig) -> None:
    def nanoseconds(flags: list[str], threads: int) -> float:
        return float(rig.run(rig.java(*flags, "Calls", str(threads))).split()[0])

    flags = {"Candor": rig.candor.flags("event=trace,trace=Calls.step:1s"), "none": [],
             "others": rig.candor.flags("event=trace,trace=Calls.main:1s")}
    if peer := rig.libraries.get("async-profiler"):
        flags["async-profiler"] = [f"-agentpath:{peer}=start,quiet,trace=Calls.step:1s,collapsed,file=out.collapsed"]
    begin_table()
    for threads in (1, 2):
        results = in_turns({name: partial(nanoseconds, chosen, threads) for name, chosen in flags.items()}, rig.repeats)
        row(f"ns a traced call, on {threads} thread{'s' * (threads - 1)}", results)
        if threads == 1:
            row("times as long for a call that is not traced",
                {"Candor": [beside / plain for beside, plain in zip(results["others"], results["none"])]}, 2)


def attach(rig: Rig) -> None:
    def milliseconds(profiler: Profiler) -> tuple[float, float]:
        with rig.started(rig.java("-Dpulse=true", "Work", "warm-h2")) as jvm:
            jvm.progress()
            time.sleep(1.5)
            jvm.progress()
            took = rig.seconds_to_run(profiler.start(jvm.process.pid))
            time.sleep(0.1)
            return took * 1e3, jvm.progress().longest_gap_ns / 1e6

    results = in_turns({p.name: partial(milliseconds, p) for p in [*rig.samplers, rig.jfr]}, 2 * rig.repeats)
    begin_table()
    for index, unit in enumerate(("ms from attach to sampling", "ms of the longest pause meanwhile")):
        row(unit, {who: [pair[index] for pair in pairs] for who, pairs in results.items()})
