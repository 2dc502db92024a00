load("//src:rules.bzl", "candor_library")

cc_library(
    name = "schema",
    hdrs = ["schema.h"],
    visibility = [
        "//src/formats/read:__pkg__",
        "//test:__subpackages__",
    ],
    deps = ["//src/profile"],
)

candor_library(
    name = "write",
    srcs = [
        "addresses.h",
        "columns.cc",
        "columns.h",
        "gzip_writer.cc",
        "write_jvm.h",
        "write_pprof.cc",
        "write_timeline.cc",
        "write_timeline.h",
    ],
    hdrs = [
        "gzip_writer.h",
        "write_pprof.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//src/cli:__subpackages__",
        "//src/formats:__subpackages__",
        "//src/output:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        ":schema",
        "//src/formats",
        "//src/profile",
        "//third_party:protozero",
        "//third_party:utfcpp",
        "//third_party:zlib",
    ],
)
