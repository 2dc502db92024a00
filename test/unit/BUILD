load("//test:rules.bzl", "candor_test")

exports_files(["session_fixture.h"])

candor_test(
    name = "unit_test",
    size = "small",
    srcs = glob([
        "*_test.cc",
        "*.h",
    ]),
    data = ["//:docs/options.md"],
    deps = [
        "//src/agent:session",
        "//src/formats",
        "//src/jvm",
        "//src/jvm:launch",
        "//src/native",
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
        "//third_party:fmt",
    ],
)
