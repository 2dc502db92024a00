load("//test:rules.bzl", "TEST_COPTS", "candor_test")

package(default_testonly = True)

# Copies of the event table with made-up rows. A program that links one defines kEvents itself, so
# the linker leaves the real table out.
[genrule(
    name = name,
    srcs = ["//src/profile:event_table.cc"] + rows,
    outs = [name + ".cc"],
    cmd = """
        table=$(location //src/profile:event_table.cc)
        cat %s | sed "s/kRealRows/$$(grep -c '{[.]name = ' $$table)/" |
            sed "/A new event's row goes here/r /dev/stdin" $$table >$@
    """ % " ".join(["$(location %s)" % row for row in rows]),
) for name, rows in {
    "table_with_tickets": ["tickets_row.inc"],
    "table_with_all": [
        "tickets_row.inc",
        "more_rows.inc",
    ],
}.items()]

cc_library(
    name = "made_up",
    srcs = [
        "made_up.cc",
        ":table_with_all",
    ],
    hdrs = ["made_up.h"],
    copts = TEST_COPTS,
    visibility = ["//test/page:__pkg__"],
    deps = [
        "//src/analysis/edit:builder",
        "//src/profile",
    ],
    alwayslink = True,
)

cc_binary(
    name = "candor",
    deps = [
        ":made_up",
        "//src/cli:main",
    ],
)

candor_test(
    name = "formats_test",
    size = "small",
    srcs = ["formats_test.cc"],
    data = [
        ":candor",
        "//src/cli:candor",
        "//src/cli:completion.bash",
    ],
    deps = [
        ":made_up",
        "//src/analysis/diff",
        "//src/formats/jfr:write",
        "//src/formats/text",
        "//test/formats:profiles",
        "//test/support:java",
    ],
)

genrule(
    name = "registry_with_tickets",
    srcs = ["//src/sources:registry.cc"],
    outs = ["registry_with_tickets.cc"],
    cmd = """sed "/A new event's line goes here/i MakeSource<class TicketSource>," $< >$@""",
)

cc_binary(
    name = "libtickets.so",
    srcs = [
        "ticket_source.cc",
        ":registry_with_tickets",
        ":table_with_tickets",
    ],
    copts = TEST_COPTS,
    linkopts = ["-Wl,--version-script=$(location //src/agent:exports.lds)"],
    linkshared = True,
    deps = [
        "//src/agent",
        "//src/agent:exports.lds",
        "//src/sources",
    ],
)

candor_test(
    name = "agent_test",
    size = "small",
    srcs = ["agent_test.cc"],
    data = [
        ":candor",
        ":libtickets.so",
    ],
    local = True,
    deps = ["//test/support:java"],
)
