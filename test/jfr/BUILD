load("//test:rules.bzl", "candor_test")

genrule(
    name = "programs",
    testonly = True,
    srcs = [
        "Busy.java",
        "Recorded.java",
        "Totals.java",
    ],
    outs = ["programs.jar"],
    cmd = """
        classes=$$(mktemp -d)
        $(location @jdk//:javac) --release 8 -Xlint:all -Werror -d $$classes $(location Busy.java)
        $(location @jdk//:javac) --release 11 -Xlint:all -Werror -d $$classes $(location Totals.java)
        # JDK 8 has jdk.jfr, but --release 8 does not.
        $(location @jdk//:javac) -source 8 -target 8 -Xlint:all,-options -Werror -d $$classes $(location Recorded.java)
        $(location @jdk//:jar) cf $@ -C $$classes .
        rm -r $$classes
    """,
    tools = [
        "@jdk//:jar",
        "@jdk//:javac",
    ],
)

candor_test(
    name = "jfr_test",
    size = "medium",
    srcs = [
        "damaged_test.cc",
        "jdk_test.cc",
        "jdk_tools.cc",
        "jdk_tools.h",
        "locks_test.cc",
        "periods_test.cc",
        "recordings.cc",
        "recordings.h",
        "round_trip_test.cc",
    ],
    data = ["programs.jar"] + glob(["saved/*"]),
    deps = [
        "//src/analysis/edit",
        "//src/formats/jfr:layout",
        "//src/formats/jfr:write",
        "//src/options",
        "//src/output",
        "//src/server",
        "//test/formats:profiles",
        "//test/support:java",
        "//test/support:property",
    ],
)
