load("//test:rules.bzl", "TEST_COPTS")

package(
    default_testonly = True,
    default_visibility = ["//test:__subpackages__"],
)

cc_library(
    name = "support",
    srcs = [
        "client.cc",
        "folder.cc",
    ],
    hdrs = [
        "client.h",
        "folder.h",
    ],
    copts = TEST_COPTS,
)

cc_library(
    name = "property",
    hdrs = ["property.h"],
    deps = ["//third_party:rapidcheck"],
)

cc_library(
    name = "process",
    srcs = ["process.cc"],
    hdrs = ["process.h"],
    copts = TEST_COPTS,
    deps = [":support"],
)

cc_library(
    name = "java",
    srcs = [
        "java.cc",
        "stacks.cc",
    ],
    hdrs = [
        "java.h",
        "stacks.h",
    ],
    copts = TEST_COPTS,
    data = [
        "//src/agent:libcandor.so",
        "//test/programs:libguest.so",
        "//test/programs:programs.jar",
    ],
    deps = [
        ":process",
        ":support",
        "//third_party:json",
        "//third_party:utfcpp",
    ],
)
