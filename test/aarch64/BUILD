load("//test:rules.bzl", "candor_test")

# Runs on any processor.
candor_test(
    name = "instructions_test",
    size = "small",
    srcs = ["instructions_test.cc"],
    deps = ["//src/arch"],
)
