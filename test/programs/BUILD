package(
    default_testonly = True,
    default_visibility = ["//test:__subpackages__"],
)

# Run from source, by the JDKs that have their APIs.
exports_files(glob(["newer/*"]))

genrule(
    name = "programs",
    srcs = glob(["*.java"]),
    outs = ["programs.jar"],
    cmd = """
        classes=$$(mktemp -d)
        $(location @jdk//:javac) --release 8 -encoding UTF-8 -Xlint:all -Werror -d $$classes $(SRCS)
        printf 'Premain-Class: Redefined\\nCan-Redefine-Classes: true\\nCan-Retransform-Classes: true\\n' >$$classes/manifest
        $(location @jdk//:jar) cfm $@ $$classes/manifest -C $$classes .
        rm -r $$classes
    """,
    tools = [
        "@jdk//:jar",
        "@jdk//:javac",
    ],
)

cc_binary(
    name = "libother_profiler.so",
    srcs = ["other_profiler.cc"],
    linkshared = True,
    deps = ["@jdk//:jvmti"],
)

cc_binary(
    name = "libsignals.so",
    srcs = ["signals.cc"],
    linkshared = True,
    deps = ["@jdk//:jvmti"],
)

cc_binary(
    name = "libguest.so",
    srcs = ["guest.cc"],
    copts = ["-fomit-frame-pointer"],
    linkshared = True,
    deps = ["@jdk//:jvmti"],
)

cc_binary(
    name = "libloader_guest.so",
    srcs = ["loader_guest.cc"],
    linkopts = [
        "-ldl",
        "-pthread",
    ],
    linkshared = True,
    deps = ["@jdk//:jvmti"],
)

cc_binary(
    name = "libspills.so",
    srcs = ["spills.cc"],
    linkopts = [
        "-ldl",
        "-pthread",
    ],
    linkshared = True,
    deps = ["@jdk//:jvmti"],
)
