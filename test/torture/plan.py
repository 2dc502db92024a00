"""Chooses what each run does. The same seed and number give the same run."""

import random
from dataclasses import dataclass

LAUNCH_BY_FORK = "-Djdk.lang.Process.launchMechanism=FORK"
EXIT_CODES = {"return": 0, "exit": 7, "halt": 9, "signal": 143}


@dataclass(frozen=True)
class Scenario:
    method: str
    flags: tuple[str, ...] = ()
    oldest_jdk: int = 8
    can_be_interpreted: bool = True
    not_under: str = ""  # a collector


SCENARIOS = (
    Scenario("Classes.unloading", ("-Xmx100m", "-XX:+ExplicitGCInvokesConcurrent", "-XX:InitiatingHeapOccupancyPercent=1")),
    Scenario("Classes.tinyCodeCache", ("-XX:ReservedCodeCacheSize=8m", "-XX:Tier3InvocationThreshold=20",
                                       "-XX:Tier4InvocationThreshold=250"), can_be_interpreted=False),
    Scenario("Classes.redefinition", ("-javaagent:{libraries}/torture.jar",)),
    Scenario("Code.clocks"),
    Scenario("Code.stubs"),
    Scenario("Code.deoptimization", can_be_interpreted=False),
    Scenario("Code.overflow", ("-Xss256k",)),
    Scenario("Code.h2", oldest_jdk=11, can_be_interpreted=False),
    Scenario("Code.javac", can_be_interpreted=False),
    Scenario("Storms.mallocAndDlopen"),
    Scenario("Storms.fork", ("-Xms512m", "-XX:+AlwaysPreTouch", LAUNCH_BY_FORK)),
    Scenario("Threads.storm"),
    Scenario("Threads.waiting"),
    Scenario("Threads.virtual", oldest_jdk=21),
    Scenario("Threads.deadlocks"),
    Scenario("Heap.churn", ("-Xmx256m",)),
    # Also without an agent, Shenandoah can collect for ever rather than throw.
    Scenario("Heap.exhaustion", ("-Xmx128m",), not_under="Shenandoah"),
)


@dataclass(frozen=True)
class Run:
    number: int
    scenario: Scenario
    jdk: int
    collector: str
    walker: str
    control: str  # launch, attach, dumps, guests or cycles
    ending: str
    flags: tuple[str, ...]
    options: str
    file: str

    def __str__(self) -> str:
        return " ".join([f"run {self.number}: {self.scenario.method}, JDK {self.jdk}, {self.control}, {self.ending};",
                         *self.flags, self.options, self.file])


def choose(seed: int, number: int, collectors: dict[int, list[str]]) -> Run:
    """Scenarios and JDKs take turns, so that 17 runs for each JDK meet every pair; the rest is drawn."""
    dice = random.Random(f"{seed} {number}")
    scenario = SCENARIOS[number % len(SCENARIOS)]
    jdks = [jdk for jdk in collectors if jdk >= scenario.oldest_jdk]
    jdk = jdks[(seed + number % len(SCENARIOS) + number // len(SCENARIOS)) % len(jdks)]
    collector = dice.choice([name for name in collectors[jdk] if name != scenario.not_under])
    flags = [*collector_flags(collector), *scenario.flags]
    if dice.random() < 0.25:
        flags.append("-Xcheck:jni")
    flags += dice.choice([[], [], [], ["-XX:TieredStopAtLevel=1"], ["-XX:-TieredCompilation"], ["-XX:+PreserveFramePointer"],
                          ["-Xint"] if scenario.can_be_interpreted else []])
    walker = dice.choice(("auto", "auto", "tables", "asgct"))
    options = ["event=all,interval=100us,wall=1ms,lock=1us,holder=1ms,safepoint=1ms,io=1us,nativemem=16k", f"walker={walker}"]
    if jdk >= 11:
        options.append("alloc=64k,live=force")
    if jdk >= 21:
        options.append("pinned=1ms")
    options += dice.choice([[], [], [], ["engine=timer"], ["engine=timer"], ["memory=8m,window=2s"], ["onlythreads=round-*"], ["depth=16384"]])
    control, ending = dice.choice(("launch", "attach", "dumps", "guests", "cycles")), dice.choice(list(EXIT_CODES))
    file = dice.choice(("out.pb.gz", "out.jfr", "out.collapsed"))
    options += dice.choice([[], [], [f"trace={scenario.method.split('.')[0]}*:1ms,trace=java.util.ArrayList.*,trace=java.lang.Thread.*"],
                            ["trace=Torture*:0,trace=Classes$Guest.*,trace=java.lang.ClassLoader.*,trace=java.util.concurrent.locks.*"]])
    options += dice.choice([[], [], ["exception=force"], ["holders=200ms"] if jdk >= 11 else [], ["examine"], ["examine"]])
    options += dice.choice([[], [], ["kernel"], ["kernel,page-faults=10,context-switches=10"]])
    return Run(number, scenario, jdk, collector, walker, control, ending, tuple(flags), ",".join(options), file)


def collector_flags(collector: str) -> list[str]:
    flags = ["-XX:+UnlockExperimentalVMOptions", f"-XX:+Use{collector.removeprefix('Generational')}GC"]
    return [*flags, "-XX:+ZGenerational"] if collector == "GenerationalZ" else flags
