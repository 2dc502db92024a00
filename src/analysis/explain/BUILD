load("//src:rules.bzl", "candor_library")

candor_library(
    name = "explain",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//src/agent:__pkg__",
        "//src/cli:__subpackages__",
        "//src/formats:__subpackages__",
        "//src/output:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/analysis/edit",
        "//src/analysis/methods",
        "//src/formats",
        "//src/profile",
        "//third_party:fmt",
    ],
)
