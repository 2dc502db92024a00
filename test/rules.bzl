"""How the tests are built."""

load("//src:rules.bzl", "in_units")

# Optimizing the tests would double the time that they take to compile.
TEST_COPTS = ["-O0", "-U_FORTIFY_SOURCE"]

def candor_test(name, srcs, deps, copts = [], **kwargs):
    native.cc_test(
        name = name,
        srcs = in_units(name, srcs, testonly = True),
        copts = TEST_COPTS + copts,
        deps = deps + ["//third_party:gtest"],
        **kwargs
    )

_SourcesInfo = provider("A library's own sources.", fields = ["files"])

def _sources_aspect_impl(_target, ctx):
    return [_SourcesInfo(files = ctx.rule.files.srcs)]

_sources_aspect = aspect(implementation = _sources_aspect_impl)

def _sources_impl(ctx):
    files = [file for library in ctx.attr.libraries for file in library[_SourcesInfo].files]
    return [DefaultInfo(files = depset(files))]

_sources = rule(
    implementation = _sources_impl,
    attrs = {"libraries": attr.label_list(aspects = [_sources_aspect])},
)

def candor_tsan_test(name, srcs, instrumented, deps = [], linkopts = [], **kwargs):
    """A test under ThreadSanitizer, for which the `instrumented` libraries are compiled again.

    The linker prefers those objects to the libraries' own. A second configuration would compile all
    that they depend on as well.
    """
    _sources(name = name + "_sources", testonly = True, libraries = instrumented)
    candor_test(
        name = name,
        srcs = srcs + [name + "_sources"],
        copts = ["-fsanitize=thread"],
        linkopts = ["-fsanitize=thread"] + linkopts,
        deps = instrumented + deps,
        **kwargs
    )
