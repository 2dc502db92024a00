"""How the tests are built."""

# Optimizing the tests would double the time that they take to compile.
TEST_COPTS = ["-O0", "-U_FORTIFY_SOURCE"]

def candor_test(name, deps, copts = [], **kwargs):
    native.cc_test(
        name = name,
        copts = TEST_COPTS + copts,
        deps = deps + ["//third_party:gtest"],
        **kwargs
    )
