# Runs in the signal handler. It is all inline, so the test of signal safety sees it in its callers.
cc_library(
    name = "arch",
    srcs = ["frame.h"] + glob(["*/*.h"]),
    hdrs = ["arch.h"],
    visibility = [
        "//src/jvm:__pkg__",
        "//src/native:__pkg__",
        "//src/record:__pkg__",
        "//src/signal:__pkg__",
        "//src/sources:__subpackages__",
        "//src/walker:__pkg__",
        "//test:__subpackages__",
    ],
    deps = ["//src/base"],
)
