# Runs in the signal handler.
cc_library(
    name = "walker",
    srcs = ["walker.cc"],
    hdrs = ["walker.h"],
    visibility = [
        "//src/agent:__pkg__",
        "//src/signal:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/record",
        "@jdk//:jvmti",
    ],
)
