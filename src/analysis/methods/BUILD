load("//src:rules.bzl", "candor_library")

candor_library(
    name = "methods",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//src/agent:__pkg__",
        "//src/analysis:__subpackages__",
        "//src/cli:__subpackages__",
        "//src/formats:__subpackages__",
        "//src/processor:__pkg__",
        "//src/sources:__pkg__",
        "//test:__subpackages__",
    ],
    deps = ["//src/profile"],
)
