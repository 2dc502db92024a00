# What `scripts/build` copies into dist/.
filegroup(
    name = "dist",
    srcs = ["//src/agent:libcandor.so"],
)
