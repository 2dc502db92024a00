load("//test:rules.bzl", "candor_test")

candor_test(
    name = "report_test",
    size = "small",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//src/analysis/diff",
        "//src/formats/text",
        "//src/profile",
    ],
)
