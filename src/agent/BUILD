package(default_visibility = ["//test:__subpackages__"])

exports_files(["exports.lds"])

# The state machine, which knows no JVM.
cc_library(
    name = "session",
    srcs = [
        "checkpoint.cc",
        "combined_options.cc",
        "container_limits.cc",
        "endpoints.cc",
        "log.cc",
        "output_rules.cc",
        "recording.cc",
        "saver.cc",
        "session.cc",
        "session_guests.cc",
    ],
    hdrs = [
        "checkpoint.h",
        "combined_options.h",
        "container_limits.h",
        "endpoints.h",
        "errand.h",
        "log.h",
        "output_rules.h",
        "recorder.h",
        "recording.h",
        "saver.h",
        "session.h",
        "subscriber.h",
    ],
    deps = [
        "//src/analysis/edit",
        "//src/formats",
        "//src/formats/jfr:write",
        "//src/formats/pprof:write",
        "//src/options",
        "//src/output",
        "//src/processor:query",
        "//src/profile",
        "//src/record",
        "//src/server",
        "//src/server:http",
        "//third_party:fmt",
        "//third_party:spdlog",
    ],
)

cc_library(
    name = "agent",
    srcs = [
        "agent.cc",
        "agent.h",
        "call_book.h",
        "connection.h",
        "entry_points.cc",
        "entry_points.h",
        "first_copy.h",
        "java_api.cc",
        "java_api.h",
        "joining.cc",
        "jvm_capture.cc",
        "jvm_capture.h",
        "jvm_facts.cc",
        "jvm_facts.h",
        "jvm_recorder.cc",
        "jvm_recorder.h",
        "meter_book.cc",
        "meter_book.h",
        "snapshots.cc",
        "source_set.cc",
        "source_set.h",
        "thread_watch.cc",
        "thread_watch.h",
        "warnings.h",
    ],
    deps = [
        ":session",
        "//src/formats",
        "//src/jvm",
        "//src/jvm:launch",
        "//src/labels",
        "//src/native",
        "//src/options",
        "//src/output",
        "//src/processor",
        "//src/ringbuffer",
        "//src/server",
        "//src/signal",
        "//src/sources",
        "//src/walker",
    ],
    alwayslink = True,
)

cc_binary(
    name = "libcandor.so",
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        # By this name a second copy, from another path, finds the first and hands over to it.
        "-Wl,-soname,libcandor.so",
        "-Wl,--no-undefined",
        "-Wl,--gc-sections",
        # The handler must never enter the dynamic linker, nor be unmapped.
        "-Wl,-z,now",
        "-Wl,-z,nodelete",
    ],
    linkshared = True,
    visibility = [
        "//:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "exports.lds",
        ":agent",
    ],
)
