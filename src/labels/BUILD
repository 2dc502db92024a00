package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/signal:__pkg__",
    "//src/sources:__pkg__",
    "//test:__subpackages__",
])

# Runs in the signal handler.
cc_library(
    name = "reader",
    srcs = ["label_reader.cc"],
    hdrs = [
        "board.h",
        "label_reader.h",
        "thread_ids.h",
    ],
    deps = [
        "//src/jvm:layout",
        "@jdk//:jvmti",
    ],
)

cc_library(
    name = "labels",
    srcs = [
        "label_keeper.cc",
        "mount_watch.cc",
    ],
    hdrs = [
        "label_keeper.h",
        "mount_watch.h",
    ],
    deps = [
        ":reader",
        "//src/jvm",
        "//src/profile",
        "//src/record:mailbox",
    ],
)
