load("//test:rules.bzl", "TEST_COPTS", "candor_test")

cc_library(
    name = "profiles",
    testonly = True,
    srcs = ["profiles.cc"],
    hdrs = ["profiles.h"],
    copts = TEST_COPTS,
    visibility = ["//test:__subpackages__"],
    deps = [
        "//src/analysis/edit:builder",
        "//src/formats",
        "//src/formats/pprof:write",
        "//src/formats/read",
    ],
)

filegroup(
    name = "saved",
    srcs = glob(["saved/*"]),
    visibility = ["//test:__subpackages__"],
)

candor_test(
    name = "formats_test",
    size = "small",
    srcs = [
        "any_profile.cc",
        "any_profile.h",
        "codes_test.cc",
        "collectors_test.cc",
        "edit_test.cc",
        "edit_timeline_test.cc",
        "foreign_pprof_test.cc",
        "jvms_test.cc",
        "ledger_sum_test.cc",
        "otlp_test.cc",
        "pprof_test.cc",
        "pprof_timeline_test.cc",
        "read_collapsed_test.cc",
        "read_hpl_test.cc",
        "stretch_test.cc",
    ],
    data = [":saved"],
    deps = [
        ":profiles",
        "//src/analysis/edit",
        "//src/formats/jfr:write",
        "//src/formats/otlp:write",
        "//src/formats/text",
        "//test/support",
        "//test/support:property",
        "//third_party:protozero",
    ],
)
