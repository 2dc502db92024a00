load("//src:rules.bzl", "candor_library")

package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/analysis/explain:__pkg__",
    "//src/cli:__subpackages__",
    "//src/formats:__subpackages__",
    "//src/output:__pkg__",
    "//test:__subpackages__",
])

cc_library(
    name = "builder",
    srcs = ["profile_builder.cc"],
    hdrs = ["profile_builder.h"],
    deps = ["//src/profile"],
)

candor_library(
    name = "edit",
    srcs = [
        "edit.cc",
        "merge.cc",
        "period_merger.cc",
        "recount.cc",
        "recount.h",
        "retime.cc",
        "retime.h",
        "sample_copier.cc",
        "sample_copier.h",
        "slice.cc",
        "slow_calls.cc",
    ],
    hdrs = [
        "edit.h",
        "period_merger.h",
        "slow_calls.h",
    ],
    deps = [
        ":builder",
        "//src/profile",
        "//src/profile:stretch",
        "//third_party:fmt",
    ],
)
