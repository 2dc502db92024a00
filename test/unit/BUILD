load("//test:rules.bzl", "candor_test")

candor_test(
    name = "unit_test",
    size = "small",
    srcs = glob(
        [
            "*_test.cc",
            "*.h",
        ],
        exclude = ["ring_race_test.cc"],
    ),
    data = ["//:docs/options.md"],
    deps = [
        "//src/agent:session",
        "//src/formats",
        "//src/jvm",
        "//src/jvm:launch",
        "//src/options",
        "//src/output",
        "//src/processor",
        "//src/record:mailbox",
        "//src/ringbuffer",
        "//src/server",
        "//src/server:http",
        "//src/signal:handler",
        "//src/sources",
        "//src/walker",
        "//test/support",
        "//test/support:property",
    ],
)

candor_test(
    name = "ring_signal_test",
    size = "small",
    srcs = ["ring_race_test.cc"],
    deps = ["//src/ringbuffer"],
)

candor_test(
    name = "ring_tsan_test",
    size = "small",
    srcs = [
        "ring_race_test.cc",
        "//src/ringbuffer:sources",
    ],
    # ThreadSanitizer holds signals back until a call into libc, so that test would prove nothing.
    args = ["--gtest_filter=*Threads*"],
    copts = ["-fsanitize=thread"],
    linkopts = ["-fsanitize=thread"],
    deps = [],
)
