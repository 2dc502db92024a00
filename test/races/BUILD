load("//test:rules.bzl", "candor_test", "candor_tsan_test")

candor_test(
    name = "ring_signal_test",
    size = "small",
    srcs = ["ring_test.cc"],
    deps = ["//src/ringbuffer"],
)

candor_tsan_test(
    name = "tsan_test",
    size = "small",
    srcs = glob(["*_test.cc"]) + [
        # All that the processor's threads share of a large library.
        "//src/jvm:method_directory.cc",
        "//src/jvm:stub_names.cc",
        "//test/unit:session_fixture.h",
    ],
    # ThreadSanitizer holds signals back until a call into libc, so that test would prove nothing.
    args = ["--gtest_filter=-*Signal*"],
    instrumented = [
        "//src/agent:session",
        "//src/jvm:name_feed",
        "//src/native",
        "//src/processor",
        "//src/profile",
        "//src/record",
        "//src/ringbuffer",
    ],
    linkopts = ["-Wl,--wrap=pread"],
    deps = [
        "//src/record:mailbox",
        "//src/walker",
        "//test/support",
    ],
)
