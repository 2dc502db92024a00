load("//src:rules.bzl", "candor_library")

# Rewrites class files. It knows no JVM.
candor_library(
    name = "classfile",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//src/sources:__pkg__",
        "//test:__subpackages__",
    ],
)
