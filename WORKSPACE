workspace(name = "candor")

load("//third_party:jdk.bzl", "local_jdk_files")
load("//third_party:libunwind.bzl", "local_libunwind")
load("//third_party:offline.bzl", "offline_rules")

offline_rules()

local_jdk_files(name = "jdk")

local_libunwind(name = "libunwind")
