load("//test:rules.bzl", "candor_test")

package(default_testonly = True)

genrule(
    name = "idle",
    srcs = ["Idle.java"],
    outs = ["idle.jar"],
    cmd = """
        classes=$$(mktemp -d)
        $(location @jdk//:javac) --release 8 -Xlint:all -Werror -d $$classes $(SRCS)
        $(location @jdk//:jar) cfe $@ attach.Idle -C $$classes .
        rm -r $$classes
    """,
    tools = [
        "@jdk//:jar",
        "@jdk//:javac",
    ],
)

cc_binary(
    name = "libcounter.so",
    srcs = ["counting_agent.cc"],
    linkshared = True,
    deps = ["@jdk//:jvmti"],
)

cc_binary(
    name = "libcounter_with_soname.so",
    srcs = ["counting_agent.cc"],
    linkopts = ["-Wl,-soname,libcandor.so"],
    linkshared = True,
    deps = ["@jdk//:jvmti"],
)

candor_test(
    name = "attach_test",
    srcs = glob(["*_test.cc"]) + [
        "idle_jvm.cc",
        "idle_jvm.h",
    ],
    data = [
        "idle.jar",
        ":libcounter.so",
        ":libcounter_with_soname.so",
    ],
    local = True,
    deps = [
        "//src/cli/attach",
        "//test/support",
        "//test/support:process",
    ],
)
