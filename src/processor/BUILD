cc_library(
    name = "processor",
    srcs = [
        "aggregator.cc",
        "frame_table.cc",
        "processor.cc",
        "thread_table.cc",
    ],
    hdrs = [
        "aggregator.h",
        "frame_table.h",
        "processor.h",
        "thread_table.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/jvm",
        "//src/native",
        "//src/profile",
        "//src/record",
        "//src/record:mailbox",
        "//src/record:memory",
        "//src/ringbuffer",
        "//third_party:robin_map",
    ],
)
