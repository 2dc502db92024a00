load("//src:rules.bzl", "candor_library")

# Apart from the binary, so that a test can link it with another event table.
candor_library(
    name = "main",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//test:__subpackages__"],
    deps = [
        "//src/analysis/diff",
        "//src/analysis/edit",
        "//src/analysis/explain",
        "//src/base",
        "//src/cli/attach",
        "//src/formats",
        "//src/formats/html",
        "//src/formats/read",
        "//src/formats/text",
        "//src/options",
        "//src/output",
        "//src/profile",
        "//src/server",
        "//third_party:cli11",
        "//third_party:fmt",
    ],
    alwayslink = True,
)

cc_binary(
    name = "candor",
    linkopts = ["-Wl,--gc-sections"],
    visibility = [
        "//:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [":main"],
)

exports_files(
    ["completion.bash"],
    visibility = ["//test:__subpackages__"],
)
