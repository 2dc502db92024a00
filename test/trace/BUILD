load("//test:rules.bzl", "TEST_COPTS", "candor_test")

package(default_testonly = True)

cc_binary(
    name = "librewrite_all.so",
    srcs = ["rewrite_all/rewrite_all.cc"],
    copts = TEST_COPTS,
    linkshared = True,
    deps = [
        "//src/classfile",
        "//src/jvm",
    ],
)

candor_test(
    name = "trace_test",
    size = "medium",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = [
        ":librewrite_all.so",
        "//src/cli:candor",
    ],
    # The sandbox's user namespace would deny perf events.
    local = True,
    shard_count = 2,
    deps = [
        "//src/formats/read",
        "//src/options",
        "//test/cli:command",
        "//test/support:java",
        "//third_party:json",
    ],
)
