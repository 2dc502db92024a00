cc_binary(
    name = "candor",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    linkopts = ["-Wl,--gc-sections"],
    visibility = [
        "//:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/analysis/diff",
        "//src/analysis/edit",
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
    ],
)
