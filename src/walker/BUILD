# Runs in the signal handler.
cc_library(
    name = "walker",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//src/agent:__pkg__",
        "//src/signal:__pkg__",
        "//src/sources:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/arch",
        "//src/jvm:layout",
        "//src/jvm:name_feed",
        "//src/record",
        "@jdk//:jvmti",
    ],
)
