load("//src:rules.bzl", "candor_library")

package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/sources:__pkg__",
    "//test:__subpackages__",
])

# Runs in the signal handler.
cc_library(
    name = "handler",
    srcs = [
        "handler.cc",
        "handler_weights.cc",
        "kernel_stack.cc",
        "pacing.cc",
        "tick_pacing.cc",
    ],
    hdrs = [
        "handler.h",
        "kernel_stack.h",
        "pacing.h",
        "stack_request.h",
        "thread_slots.h",
        "tick_pacing.h",
    ],
    deps = [
        "//src/arch",
        "//src/labels:reader",
        "//src/record",
        "//src/ringbuffer",
        "//src/walker",
    ],
)

candor_library(
    name = "signal",
    srcs = [
        "clock_audit.cc",
        "counters.cc",
        "cpu_sampler.cc",
        "engines.cc",
        "perf_event.cc",
        "task_list.cc",
        "thread_signals.cc",
        "thread_storm.cc",
        "tick_watcher.cc",
        "timers.cc",
    ],
    hdrs = [
        "clock_audit.h",
        "counters.h",
        "cpu_sampler.h",
        "engines.h",
        "perf_event.h",
        "task_list.h",
        "thread_filter.h",
        "thread_signals.h",
        "thread_storm.h",
        "tick_watcher.h",
        "timers.h",
    ],
    deps = [
        ":handler",
        "//src/base:seccomp",
        "//src/profile",
        "//src/record:mailbox",
        "//src/record:memory",
    ],
)
