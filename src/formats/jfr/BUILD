load("//src:rules.bzl", "candor_library")

cc_library(
    name = "layout",
    hdrs = ["layout.h"],
    visibility = [
        "//src/formats/read:__pkg__",
        "//test:__subpackages__",
    ],
)

candor_library(
    name = "write",
    srcs = [
        "bytes.h",
        "constants.cc",
        "constants.h",
        "events.cc",
        "events.h",
        "exact.cc",
        "exact.h",
        "java_names.cc",
        "java_names.h",
        "keys.h",
        "metadata.cc",
        "metadata.h",
        "parts.cc",
        "write_jfr.cc",
    ],
    hdrs = [
        "parts.h",
        "write_jfr.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//src/cli:__subpackages__",
        "//src/output:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        ":layout",
        "//src/formats",
        "//src/profile",
        "//src/profile:locks",
    ],
)
