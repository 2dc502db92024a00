cc_library(
    name = "profile",
    srcs = [
        "durations.cc",
        "event_table.cc",
        "histogram.cc",
        "ledger.cc",
        "stack_tree.cc",
    ],
    hdrs = [
        "durations.h",
        "event.h",
        "histogram.h",
        "interner.h",
        "jvm.h",
        "ledger.h",
        "profile.h",
        "stack_tree.h",
        "timeline.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//src/analysis:__subpackages__",
        "//src/cli:__subpackages__",
        "//src/formats:__subpackages__",
        "//src/options:__pkg__",
        "//src/output:__pkg__",
        "//src/processor:__pkg__",
        "//src/record:__pkg__",
        "//src/server:__pkg__",
        "//test:__subpackages__",
    ],
)

cc_library(
    name = "locks",
    srcs = ["locks.cc"],
    hdrs = ["locks.h"],
    visibility = [
        "//src/formats:__subpackages__",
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
