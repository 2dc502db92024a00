load("//src:rules.bzl", "candor_library")

package(default_visibility = [
    "//src/agent:__pkg__",
    "//test:__subpackages__",
])

cc_library(
    name = "query",
    hdrs = ["query.h"],
    deps = ["//src/profile"],
)

candor_library(
    name = "processor",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["query.h"],
    ),
    deps = [
        ":query",
        "//src/analysis/methods",
        "//src/base",
        "//src/jvm",
        "//src/native",
        "//src/profile",
        "//src/profile:locks",
        "//src/profile:stretch",
        "//src/record",
        "//src/record:mailbox",
        "//src/record:memory",
        "//src/ringbuffer",
        "//third_party:fmt",
        "//third_party:robin_map",
    ],
)
