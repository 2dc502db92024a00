load("//test:rules.bzl", "candor_test")

candor_test(
    name = "processor_test",
    size = "small",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//src/analysis/edit",
        "//src/formats",
        "//src/formats/jfr:write",
        "//src/formats/pprof:write",
        "//src/formats/read",
        "//src/formats/text",
        "//src/processor",
        "//test/support:property",
        "//third_party:json",
    ],
)
