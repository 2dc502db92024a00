load("//src:rules.bzl", "candor_library")

exports_files(
    ["registry.cc"],
    visibility = ["//test/events:__pkg__"],
)

candor_library(
    name = "sources",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    apart = ["registry.cc"],
    visibility = [
        "//src/agent:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/analysis/methods",
        "//src/arch",
        "//src/base:seccomp",
        "//src/classfile",
        "//src/jvm",
        "//src/jvm:names",
        "//src/labels:reader",
        "//src/native",
        "//src/options",
        "//src/profile",
        "//src/profile:locks",
        "//src/record",
        "//src/record:mailbox",
        "//src/record:memory",
        "//src/ringbuffer",
        "//src/signal",
        "//src/walker",
        "//third_party:robin_map",
    ],
)
