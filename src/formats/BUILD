load("//src:rules.bzl", "candor_library")

package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/analysis/explain:__pkg__",
    "//src/cli:__subpackages__",
    "//src/formats:__subpackages__",
    "//src/options:__pkg__",
    "//src/output:__pkg__",
    "//src/server:__pkg__",
    "//test:__subpackages__",
])

candor_library(
    name = "formats",
    srcs = [
        "calls_json.cc",
        "collapsed.cc",
        "durations_json.cc",
        "jvm_text.cc",
        "ledger_json.cc",
        "ledger_metrics.cc",
        "ledger_text.cc",
        "memory_json.cc",
        "numbers.cc",
        "safe_text.cc",
        "trace_events.cc",
        "view.cc",
    ],
    hdrs = [
        "calls_json.h",
        "collapsed.h",
        "durations_json.h",
        "format.h",
        "jvm_text.h",
        "ledger_json.h",
        "ledger_metrics.h",
        "ledger_text.h",
        "memory_json.h",
        "numbers.h",
        "safe_text.h",
        "sink.h",
        "trace_events.h",
        "view.h",
    ],
    deps = [
        "//src/profile",
        "//src/profile:stretch",
        "//third_party:fmt",
        "//third_party:json",
        "//third_party:utfcpp",
    ],
)
