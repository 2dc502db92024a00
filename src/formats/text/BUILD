package(default_visibility = [
    "//src/agent:__pkg__",
    "//src/cli:__subpackages__",
    "//src/control:__pkg__",
    "//src/formats:__subpackages__",
    "//test:__subpackages__",
])

cc_library(
    name = "text",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//src/formats",
        "//src/profile",
        "//src/profile/diff",
        "//src/profile/methods",
    ],
)
