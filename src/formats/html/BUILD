load("//src:rules.bzl", "candor_library")

candor_library(
    name = "html",
    srcs = [
        "html.cc",
        "page_findings.cc",
        "page_findings.h",
        "page_stream.cc",
        "page_stream.h",
        "page_text.cc",
        "page_text.h",
        "page_timeline.cc",
        "page_timeline.h",
    ],
    hdrs = ["html.h"],
    visibility = [
        "//src/agent:__pkg__",
        "//src/cli:__subpackages__",
        "//src/formats:__subpackages__",
        "//src/output:__pkg__",
        "//test:__subpackages__",
    ],
    deps = [
        "//src/analysis/explain",
        "//src/analysis/methods",
        "//src/formats",
        "//src/profile",
        "//src/profile:stretch",
        "//third_party:fmt",
    ],
)

# main.js comes last, as it alone does anything when it loads.
genrule(
    name = "embed",
    srcs = glob(
        ["page/*"],
        exclude = ["page/main.js"],
    ) + ["page/main.js"],
    outs = ["page_text.cc"],
    cmd = "$(location embed.sh) $(SRCS) >$@",
    tools = ["embed.sh"],
)
