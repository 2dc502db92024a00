package(default_visibility = [
    "//src:__subpackages__",
    "//test:__subpackages__",
])

cc_library(
    name = "base",
    hdrs = [
        "address.h",
        "clock.h",
        "descriptor.h",
        "kernel_file.h",
        "refusal.h",
        "scope_guard.h",
    ],
)

cc_library(
    name = "seccomp",
    srcs = ["seccomp.cc"],
    hdrs = ["seccomp.h"],
)
