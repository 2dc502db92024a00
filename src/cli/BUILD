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
        "//src/cli/attach",
        "//src/control",
        "//src/formats",
        "//src/formats/html",
        "//src/formats/read",
        "//src/formats/text",
        "//src/profile",
        "//src/profile/diff",
        "//src/profile/edit",
        "//third_party:cli11",
    ],
)
