cc_library(
    name = "schema",
    hdrs = ["schema.h"],
    visibility = [
        "//src/formats/read:__pkg__",
        "//test:__subpackages__",
    ],
)

cc_library(
    name = "write",
    srcs = ["write_otlp.cc"],
    hdrs = ["write_otlp.h"],
    visibility = [
        "//src/output:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        ":schema",
        "//src/formats",
        "//src/formats/pprof:write",
        "//src/profile",
        "//third_party:protozero",
    ],
)
