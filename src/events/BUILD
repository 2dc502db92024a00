cc_library(
    name = "events",
    srcs = [
        "allocation_sampler.cc",
        "allocation_weight.cc",
        "live_objects.cc",
        "lock_sampler.cc",
        "park_hook.cc",
        "stack_sample.cc",
    ],
    hdrs = [
        "allocation_sampler.h",
        "allocation_weight.h",
        "live_objects.h",
        "lock_sampler.h",
        "park_hook.h",
        "stack_sample.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/jvm",
        "//src/record",
        "//src/record:mailbox",
        "//src/ringbuffer",
    ],
)
