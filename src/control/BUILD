cc_library(
    name = "control",
    srcs = [
        "command.cc",
        "files.cc",
        "option_table.cc",
        "options.cc",
        "quantities.cc",
        "tcp_server.cc",
        "text.cc",
    ],
    hdrs = [
        "command.h",
        "descriptor.h",
        "files.h",
        "option_table.h",
        "options.h",
        "quantities.h",
        "tcp_server.h",
        "text.h",
    ],
    visibility = [
        "//src/agent:__pkg__",
        "//src/cli:__subpackages__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/formats",
        "//src/profile",
    ],
)
