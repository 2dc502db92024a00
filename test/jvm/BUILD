load("//test:rules.bzl", "candor_test")

candor_test(
    name = "jvm_test",
    size = "medium",
    timeout = "long",
    srcs = glob(["*_test.cc"]),
    data = [
        "//:scripts",
        "//test/programs:libloader_guest.so",
        "//test/programs:libother_profiler.so",
        "//test/programs:libsignals.so",
    ],
    # The sandbox's user namespace would deny perf events.
    local = True,
    shard_count = 2,
    deps = ["//test/support:java"],
)
