load("//test:rules.bzl", "candor_test")

package(default_testonly = True)

OPTIMIZED = [
    "-O2",
    "-fomit-frame-pointer",
]

cc_library(
    name = "chains",
    srcs = ["chains.cc"],
    hdrs = ["chains.h"],
    copts = OPTIMIZED,
    tags = ["x86_64"],
)

PLUGINS = {
    "red.so": ("Red", "sha1"),
    "red_no_id.so": ("Red", "none"),
    "tan.so": ("Tan", "sha1"),
    "tan_no_id.so": ("Tan", "none"),
}

[
    cc_binary(
        name = name,
        srcs = ["plugin.cc"],
        copts = OPTIMIZED + ["-DHIDDEN=" + hidden],
        linkopts = ["-Wl,--build-id=" + build_id],
        linkshared = True,
    )
    for name, (hidden, build_id) in PLUGINS.items()
]

cc_binary(
    name = "red_placed.so",
    srcs = ["plugin.cc"],
    copts = OPTIMIZED + ["-DHIDDEN=Red"],
    features = ["-supports_start_end_lib"],
    linkopts = [
        "-fuse-ld=bfd",
        "-Wl,-Ttext-segment=0x10000000",
    ],
    linkshared = True,
)

# NAME.bare links to its symbols, NAME.debug.
[
    genrule(
        name = name + "_split",
        srcs = [name],
        outs = [
            name + ".debug",
            name + ".bare",
        ],
        cmd = """
            objcopy --only-keep-debug $< $(RULEDIR)/{0}.debug
            objcopy --strip-all --add-gnu-debuglink=$(RULEDIR)/{0}.debug $< $(RULEDIR)/{0}.bare
        """.format(name),
    )
    for name in PLUGINS
]

candor_test(
    name = "native_test",
    size = "small",
    srcs = glob(["*_test.cc"]) + [
        "plugin_loader.h",
        "snapshot.cc",
        "snapshot.h",
    ],
    data = PLUGINS.keys() + [name + "_split" for name in PLUGINS] + ["red_placed.so"],
    features = ["-supports_start_end_lib"],
    # lld, which Bazel prefers, gives PLT stubs no unwind information.
    linkopts = ["-fuse-ld=bfd"],
    tags = ["x86_64"],
    deps = [
        ":chains",
        "//src/native",
        "//test/support",
    ],
)
