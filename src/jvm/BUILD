load("//src:rules.bzl", "candor_library")

package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/labels:__pkg__",
    "//src/processor:__pkg__",
    "//src/sources:__pkg__",
    "//src/walker:__pkg__",
    "//test:__subpackages__",
])

# Read in the signal handler.
cc_library(
    name = "layout",
    hdrs = ["vm_layout.h"],
    deps = ["//src/base"],
)

# Runs in the signal handler.
cc_library(
    name = "name_feed",
    srcs = ["name_feed.cc"],
    hdrs = ["name_feed.h"],
    deps = [
        ":layout",
        "//src/arch",
        "//src/ringbuffer",
    ],
)

cc_library(
    name = "launch",
    srcs = ["launch.cc"],
    hdrs = ["launch.h"],
    visibility = [
        "//src/agent:__pkg__",
        "//src/formats/read:__pkg__",
        "//test:__subpackages__",
    ],
)

cc_library(
    name = "names",
    srcs = ["names.cc"],
    hdrs = ["names.h"],
    visibility = [
        "//src/formats/read:__pkg__",
        "//src/sources:__pkg__",
    ],
    deps = ["//third_party:utfcpp"],
)

candor_library(
    name = "jvm",
    srcs = [
        "agent_thread.cc",
        "attaching_threads.cc",
        "boot_class.cc",
        "class_primer.cc",
        "exit_notice.cc",
        "exiting_thread.cc",
        "heap.cc",
        "heap_dump.cc",
        "java_threads.cc",
        "method_directory.cc",
        "method_finder.cc",
        "method_names.cc",
        "native_hook.cc",
        "owners.cc",
        "perf_counters.cc",
        "read_vm_layout.cc",
        "retransform.cc",
        "stub_names.cc",
        "vm_flags.cc",
        "vm_tables.cc",
    ],
    hdrs = [
        "agent_thread.h",
        "attaching_threads.h",
        "boot_class.h",
        "class_primer.h",
        "exit_notice.h",
        "exiting_thread.h",
        "heap.h",
        "heap_dump.h",
        "java_threads.h",
        "method_directory.h",
        "method_finder.h",
        "method_names.h",
        "native_hook.h",
        "owners.h",
        "perf_counters.h",
        "read_vm_layout.h",
        "retransform.h",
        "stub_names.h",
        "vm_flags.h",
        "vm_tables.h",
    ],
    apart = [
        "method_directory.cc",
        "stub_names.cc",
    ],
    linkopts = [
        "-ldl",
        "-pthread",
    ],
    deps = [
        ":layout",
        ":name_feed",
        ":names",
        "//third_party:utfcpp",
        "@jdk//:jvmti",
    ],
)
