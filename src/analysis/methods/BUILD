cc_library(
    name = "methods",
    srcs = [
        "method_tree.cc",
        "names.cc",
        "tally.cc",
    ],
    hdrs = [
        "method_tree.h",
        "names.h",
        "tally.h",
    ],
    visibility = [
        "//src/analysis:__subpackages__",
        "//src/cli:__subpackages__",
        "//src/formats:__subpackages__",
        "//test:__subpackages__",
    ],
    deps = ["//src/profile"],
)
