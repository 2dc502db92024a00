package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/cli:__subpackages__",
    "//src/formats:__subpackages__",
    "//src/options:__pkg__",
    "//src/output:__pkg__",
    "//src/server:__pkg__",
    "//test:__subpackages__",
])

cc_library(
    name = "formats",
    srcs = [
        "collapsed.cc",
        "durations_json.cc",
        "jvm_text.cc",
        "ledger_json.cc",
        "ledger_metrics.cc",
        "ledger_text.cc",
        "numbers.cc",
        "safe_text.cc",
        "view.cc",
    ],
    hdrs = [
        "collapsed.h",
        "durations_json.h",
        "format.h",
        "jvm_text.h",
        "ledger_json.h",
        "ledger_metrics.h",
        "ledger_text.h",
        "numbers.h",
        "safe_text.h",
        "sink.h",
        "view.h",
    ],
    deps = [
        "//src/profile",
        "//third_party:fmt",
        "//third_party:json",
        "//third_party:utfcpp",
    ],
)
