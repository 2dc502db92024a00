load("//src:rules.bzl", "candor_library")

candor_library(
    name = "diff",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//src/cli:__subpackages__",
        "//src/formats:__subpackages__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/analysis/methods",
        "//src/profile",
    ],
)
