load("//src:rules.bzl", "candor_library")

# Finds running JVMs and loads an agent into one or dumps its heap.
# Its interface is jvm_list.h and jvm_process.h.
candor_library(
    name = "attach",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//src/cli:__subpackages__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/base",
        "//src/options",
    ],
)
