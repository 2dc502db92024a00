load("//src:rules.bzl", "candor_library")

package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/cli:__subpackages__",
    "//src/output:__pkg__",
    "//src/server:__pkg__",
    "//src/sources:__pkg__",
    "//test:__subpackages__",
])

candor_library(
    name = "options",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//src/formats",
        "//src/profile",
    ],
)
