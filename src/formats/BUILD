cc_library(
    name = "formats",
    srcs = [
        "collapsed.cc",
        "ledger_json.cc",
        "ledger_text.cc",
        "safe_text.cc",
    ],
    hdrs = [
        "collapsed.h",
        "ledger_json.h",
        "ledger_text.h",
        "safe_text.h",
        "sink.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//src/control:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/profile",
        "//third_party:fmt",
        "//third_party:json",
        "//third_party:utfcpp",
    ],
)
