cc_library(
    name = "seccomp",
    srcs = ["seccomp.cc"],
    hdrs = ["seccomp.h"],
    visibility = [
        "//src:__subpackages__",
        "//test:__subpackages__",
    ],
)
