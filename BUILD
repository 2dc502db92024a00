# What `scripts/build` copies into dist/.
filegroup(
    name = "dist",
    srcs = [
        "//java:candor.jar",
        "//src/agent:libcandor.so",
        "//src/cli:candor",
    ],
)

filegroup(
    name = "scripts",
    srcs = glob(["scripts/*"]),
    visibility = ["//test:__subpackages__"],
)

filegroup(
    name = "clinic",
    srcs = glob(["examples/clinic/*.java"]),
    visibility = ["//test:__subpackages__"],
)

exports_files([
    "VERSION",
    "docs/options.md",
    "docs/tutorial.md",
    "docs/candor.1",
    "examples/Shop.java",
])
