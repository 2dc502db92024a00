# Rewrites class files. It knows no JVM.
cc_library(
    name = "classfile",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//src/sources:__pkg__",
        "//test:__subpackages__",
    ],
)
