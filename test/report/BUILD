load("//test:rules.bzl", "candor_test")

candor_test(
    name = "report_test",
    size = "small",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//src/formats/text",
        "//src/profile",
        "//src/profile/diff",
    ],
)
