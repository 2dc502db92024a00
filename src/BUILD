# For rules.bzl.
