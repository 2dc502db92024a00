load("//src:rules.bzl", "candor_library")

exports_files(
    ["event_table.cc"],
    visibility = ["//test/events:__pkg__"],
)

candor_library(
    name = "profile",
    srcs = [
        "calls.cc",
        "doubts.cc",
        "durations.cc",
        "event_table.cc",
        "histogram.cc",
        "holdings.cc",
        "ledger.cc",
        "ledger_sum.cc",
        "stack_tree.cc",
        "thread_groups.cc",
        "vitals.cc",
        "warning.cc",
    ],
    hdrs = [
        "calls.h",
        "checked.h",
        "doubts.h",
        "durations.h",
        "event.h",
        "histogram.h",
        "holdings.h",
        "interner.h",
        "jvm.h",
        "ledger.h",
        "ledger_sum.h",
        "markers.h",
        "profile.h",
        "reason.h",
        "stack_tree.h",
        "thread_groups.h",
        "timeline.h",
        "vitals.h",
        "warning.h",
    ],
    apart = ["event_table.cc"],
    visibility = [
        "//src/agent:__pkg__",
        "//src/analysis:__subpackages__",
        "//src/cli:__subpackages__",
        "//src/formats:__subpackages__",
        "//src/labels:__pkg__",
        "//src/options:__pkg__",
        "//src/output:__pkg__",
        "//src/processor:__pkg__",
        "//src/record:__pkg__",
        "//src/server:__pkg__",
        "//src/signal:__pkg__",
        "//src/sources:__pkg__",
        "//test:__subpackages__",
    ],
    deps = ["//third_party:fmt"],
)

cc_library(
    name = "locks",
    srcs = ["locks.cc"],
    hdrs = ["locks.h"],
    visibility = [
        "//src/analysis:__subpackages__",
        "//src/formats:__subpackages__",
        "//src/processor:__pkg__",
        "//src/sources:__pkg__",
        "//test:__subpackages__",
    ],
)

cc_library(
    name = "stretch",
    hdrs = ["stretch.h"],
    visibility = [
        "//src/analysis:__subpackages__",
        "//src/formats:__subpackages__",
        "//src/processor:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [":profile"],
)
