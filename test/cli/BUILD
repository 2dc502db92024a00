load("//test:rules.bzl", "TEST_COPTS", "candor_test")

cc_library(
    name = "command",
    testonly = True,
    srcs = ["candor_command.cc"],
    hdrs = ["candor_command.h"],
    copts = TEST_COPTS,
    visibility = ["//test:__subpackages__"],
    deps = ["//test/support:java"],
)

candor_test(
    name = "cli_test",
    size = "medium",
    srcs = glob(["*_test.cc"]),
    data = [
        "//:VERSION",
        "//:docs/candor.1",
        "//src/cli:candor",
        "//test/formats:saved",
    ],
    # The sandbox's user namespace would deny perf events.
    local = True,
    deps = [
        ":command",
        "//test/support:java",
    ],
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
