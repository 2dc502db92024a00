load("//test:rules.bzl", "candor_test")

candor_test(
    name = "diagnoses_test",
    size = "small",
    srcs = [
        "diagnoses_test.cc",
        "made_up_recording.h",
        "own_code_test.cc",
    ],
    deps = [
        "//src/analysis/edit:builder",
        "//src/analysis/explain",
        "//src/formats/text",
    ],
)

genrule(
    name = "clinic",
    testonly = True,
    srcs = ["//:clinic"],
    outs = ["clinic.jar"],
    cmd = """
        classes=$$(mktemp -d)
        $(location @jdk//:javac) --release 11 -Xlint:all -Werror -d $$classes $(SRCS)
        $(location @jdk//:jar) cf $@ -C $$classes .
        rm -r $$classes
    """,
    tools = [
        "@jdk//:jar",
        "@jdk//:javac",
    ],
)

candor_test(
    name = "clinic_test",
    size = "medium",
    srcs = ["clinic_test.cc"],
    data = [
        ":clinic.jar",
        "//src/cli:candor",
    ],
    # The sandbox's user namespace would deny perf events.
    local = True,
    deps = [
        "//src/formats/read",
        "//test/cli:command",
        "//test/support:java",
        "//third_party:json",
    ],
)
