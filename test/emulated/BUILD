load("//test:rules.bzl", "candor_test")

# For scripts/emulate.
candor_test(
    name = "emulated_test",
    size = "large",
    srcs = ["emulated_test.cc"],
    data = ["//src/cli:candor"],
    local = True,
    shard_count = 2,
    tags = ["manual"],
    deps = [
        "//test/cli:command",
        "//test/support:java",
    ],
)
