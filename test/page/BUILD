load("//test:rules.bzl", "TEST_COPTS")

cc_binary(
    name = "make_page",
    testonly = True,
    srcs = [
        "make_page.cc",
        "timed_examples.cc",
        "timed_examples.h",
        "waiting_examples.cc",
        "waiting_examples.h",
    ],
    copts = TEST_COPTS,
    deps = [
        "//src/analysis/edit",
        "//src/analysis/edit:builder",
        "//src/formats/html",
        "//src/profile",
        "//test/events:made_up",
    ],
)

BROWSER_TESTS = glob(["*_test.js"])

sh_test(
    name = "page_test",
    size = "medium",
    srcs = ["run_test.sh"],
    args = ["$(location :make_page)"] + ["$(location %s)" % test for test in BROWSER_TESTS],
    data = BROWSER_TESTS + [
        "browser.js",
        ":make_page",
    ],
    # Chromium has a sandbox of its own, which does not start inside Bazel's.
    tags = ["no-sandbox"],
)
