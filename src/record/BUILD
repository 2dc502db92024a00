package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/labels:__pkg__",
    "//src/processor:__pkg__",
    "//src/signal:__pkg__",
    "//src/sources:__pkg__",
    "//src/walker:__pkg__",
    "//test:__subpackages__",
])

# Runs in the signal handler.
cc_library(
    name = "record",
    srcs = ["losses.cc"],
    hdrs = [
        "budget.h",
        "losses.h",
        "sample.h",
    ],
    deps = [
        "//src/arch",
        "//src/base",
    ],
)

cc_library(
    name = "memory",
    srcs = ["zeroed_pages.cc"],
    hdrs = ["zeroed_pages.h"],
    deps = ["//src/base:seccomp"],
)

cc_library(
    name = "mailbox",
    hdrs = [
        "mailbox.h",
        "notices.h",
    ],
    deps = ["//src/profile"],
)
