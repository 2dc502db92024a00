cc_library(
    name = "events",
    srcs = [
        "allocation_sampler.cc",
        "allocation_weight.cc",
    ],
    hdrs = [
        "allocation_sampler.h",
        "allocation_weight.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/jvm",
        "//src/record",
        "//src/ringbuffer",
    ],
)
