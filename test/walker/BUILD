load("//test:rules.bzl", "candor_test")

package(default_testonly = True)

cc_library(
    name = "test_agent",
    srcs = [
        "call_judge.cc",
        "test_agent.cc",
    ],
    hdrs = [
        "call_judge.h",
        "test_agent.h",
    ],
    deps = [
        "//src/jvm",
        "//src/walker",
    ],
    alwayslink = True,
)

[
    cc_binary(
        name = "lib%s.so" % name,
        srcs = [source],
        linkopts = ["-Wl,-z,now"],
        linkshared = True,
        deps = [":test_agent"],
    )
    for name, source in [
        ("compare", "compare.cc"),
        ("garbage", "garbage/garbage.cc"),
    ]
]

cc_binary(
    name = "libown_stack.so",
    srcs = ["own_stack/own_stack.cc"],
    linkshared = True,
    deps = ["//src/sources"],
)

cc_binary(
    name = "libdisguise.so",
    srcs = ["disguise/disguise.cc"],
    linkopts = ["-ldl"],
    linkshared = True,
    deps = ["@jdk//:jvmti"],
)

candor_test(
    name = "walker_test",
    size = "medium",
    timeout = "long",
    srcs = glob(["*_test.cc"]),
    data = [
        ":libcompare.so",
        ":libdisguise.so",
        ":libgarbage.so",
        ":libown_stack.so",
        "//test/programs:newer/Foreign.java",
    ],
    # The sandbox's user namespace would deny perf events.
    local = True,
    shard_count = 2,
    deps = ["//test/support:java"],
)
