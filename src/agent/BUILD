package(default_visibility = ["//test:__subpackages__"])

# The state machine, which knows no JVM.
cc_library(
    name = "session",
    srcs = [
        "endpoints.cc",
        "log.cc",
        "output_rules.cc",
        "saver.cc",
        "session.cc",
        "session_watches.cc",
    ],
    hdrs = [
        "endpoints.h",
        "log.h",
        "output_rules.h",
        "recorder.h",
        "saver.h",
        "session.h",
    ],
    deps = [
        "//src/control",
        "//src/control:http",
        "//src/formats",
        "//src/formats/jfr:write",
        "//src/formats/pprof:write",
        "//src/processor:query",
        "//src/profile",
        "//src/profile/edit",
        "//third_party:spdlog",
    ],
)

cc_binary(
    name = "libcandor.so",
    srcs = [
        "agent.cc",
        "agent.h",
        "entry_points.cc",
        "entry_points.h",
        "idle_workers.cc",
        "idle_workers.h",
        "java_api.cc",
        "java_api.h",
        "jvm_recorder.cc",
        "jvm_recorder.h",
        "jvm_traits.cc",
        "jvm_traits.h",
        "meter_book.cc",
        "meter_book.h",
        "snapshots.cc",
        "thread_watch.cc",
        "thread_watch.h",
        "walker_check.cc",
        "walker_check.h",
        "warnings.h",
    ],
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        # Whatever path an attach gives, the loader then finds the copy that is there already.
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
        ":session",
        "//src/control",
        "//src/events",
        "//src/formats",
        "//src/jvm",
        "//src/labels",
        "//src/native",
        "//src/processor",
        "//src/ringbuffer",
        "//src/signal",
        "//src/walker",
    ],
)
