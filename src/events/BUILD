cc_library(
    name = "events",
    srcs = [
        "allocation_sampler.cc",
        "allocation_weight.cc",
        "live_objects.cc",
        "lock_sampler.cc",
        "stack_sample.cc",
        "wait_thinner.cc",
    ],
    hdrs = [
        "allocation_sampler.h",
        "allocation_weight.h",
        "live_objects.h",
        "lock_sampler.h",
        "stack_sample.h",
        "wait_thinner.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/jvm",
        "//src/jvm:names",
        "//src/labels:reader",
        "//src/profile:locks",
        "//src/record",
        "//src/record:mailbox",
        "//src/ringbuffer",
    ],
)
