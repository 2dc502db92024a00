load("//src:rules.bzl", "candor_library")

package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/cli:__subpackages__",
    "//test:__subpackages__",
])

candor_library(
    name = "server",
    srcs = glob(
        ["*.cc"],
        exclude = ["http.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["http.h"],
    ),
    deps = [
        "//src/base",
        "//src/formats",
        "//src/options",
        "//third_party:fmt",
    ],
)

cc_library(
    name = "http",
    srcs = ["http.cc"],
    hdrs = ["http.h"],
    deps = [
        ":server",
        "//src/formats",
        "//src/options",
        "//third_party:beast",
    ],
)
