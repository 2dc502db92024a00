load("//src:rules.bzl", "candor_library")

package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/cli:__subpackages__",
    "//src/formats:__subpackages__",
    "//src/output:__pkg__",
    "//test:__subpackages__",
])

candor_library(
    name = "text",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//src/analysis/diff",
        "//src/analysis/explain",
        "//src/analysis/methods",
        "//src/formats",
        "//src/profile",
        "//third_party:fmt",
        "//third_party:json",
    ],
)
