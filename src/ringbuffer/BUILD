cc_library(
    name = "ringbuffer",
    srcs = [
        "doorbell.cc",
        "ring.cc",
    ],
    hdrs = [
        "doorbell.h",
        "ring.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//src/jvm:__pkg__",
        "//src/processor:__pkg__",
        "//src/signal:__pkg__",
        "//src/sources:__pkg__",
        "//test:__subpackages__",
    ],
)
