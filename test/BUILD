# Every target whose code the signal handler runs.
SIGNAL_SAFE = [
    "//src/jvm:name_feed",
    "//src/labels:reader",
    "//src/record",
    "//src/ringbuffer",
    "//src/signal:handler",
    "//src/walker",
]

sh_test(
    name = "signal_safety_test",
    size = "small",
    srcs = ["signal_safety_test.sh"],
    args = ["$(rootpaths %s)" % target for target in SIGNAL_SAFE],
    data = SIGNAL_SAFE,
)

sh_test(
    name = "library_test",
    size = "small",
    srcs = ["library_test.sh"],
    args = ["$(rootpath //src/agent:libcandor.so)"],
    data = ["//src/agent:libcandor.so"],
)
