# What `scripts/build` copies into dist/.
filegroup(
    name = "dist",
    srcs = ["//src/agent:libcandor.so"],
)

filegroup(
    name = "scripts",
    srcs = glob(["scripts/*"]),
    visibility = ["//test:__subpackages__"],
)

exports_files(["docs/options.md"])
