load("//test:rules.bzl", "candor_test")

candor_test(
    name = "causes_test",
    size = "medium",
    timeout = "long",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = [
        "//src/cli:candor",
        "//test/programs:libspills.so",
    ],
    # The sandbox's user namespace would deny perf events.
    local = True,
    shard_count = 2,
    deps = [
        "//src/formats/read",
        "//test/cli:command",
        "//test/support:java",
    ],
)
