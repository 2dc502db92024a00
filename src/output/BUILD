load("//src:rules.bzl", "candor_library")

package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/cli:__subpackages__",
    "//test:__subpackages__",
])

candor_library(
    name = "output",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//src/analysis/edit",
        "//src/base",
        "//src/base:seccomp",
        "//src/formats",
        "//src/formats/html",
        "//src/formats/jfr:write",
        "//src/formats/otlp:write",
        "//src/formats/pprof:write",
        "//src/formats/text",
        "//src/options",
        "//src/profile",
        "//third_party:zlib",
    ],
)
