load("//test:rules.bzl", "candor_test")

candor_test(
    name = "cli_test",
    size = "medium",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = [
        "//:VERSION",
        "//:docs/candor.1",
        "//src/cli:candor",
        "//test/formats:saved",
    ],
    # The sandbox's user namespace would deny perf events.
    local = True,
    deps = ["//test/support:java"],
)

sh_test(
    name = "tutorial_test",
    size = "medium",
    srcs = ["tutorial_test.sh"],
    data = [
        "//:docs/tutorial.md",
        "//:examples/Shop.java",
        "//src/agent:libcandor.so",
        "//src/cli:candor",
    ],
    local = True,
    # Other tests would change the cost of a request between its two recordings.
    tags = ["exclusive"],
)
