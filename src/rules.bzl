"""How the libraries are built."""

_FILES_IN_A_UNIT = 8

def in_units(name, srcs, apart = [], testonly = False):
    """Joins the sources of each folder, a few at a time, since most of the compiler's time goes to headers.

    Names that are private to a file must therefore differ within a folder.

    Args:
      name: The target that compiles them.
      srcs: Its sources.
      apart: Those that keep an object of their own, so that a test can link another in its place.
      testonly: Whether the target is.

    Returns:
      What to compile in place of `srcs`.
    """
    result = []
    folders = {}
    for src in srcs:
        if src.endswith(".cc") and ":" not in src and src not in apart:
            folders.setdefault(src.rpartition("/")[0], []).append(src)
        else:
            result.append(src)
    for files in folders.values():
        count = (len(files) + _FILES_IN_A_UNIT - 1) // _FILES_IN_A_UNIT
        for i in range(count):
            members = files[len(files) * i // count:len(files) * (i + 1) // count]
            unit = "%s_from_%s" % (name, members[0].replace("/", "_"))
            native.genrule(
                name = unit + "_rule",
                srcs = members,
                outs = [unit],
                cmd = """for file in $(SRCS); do echo "#line 1 \\"$$file\\""; cat $$file; done >$@""",
                testonly = testonly,
            )
            result.append(unit)
    return result

def candor_library(name, srcs, apart = [], **kwargs):
    native.cc_library(name = name, srcs = in_units(name, srcs, apart), **kwargs)
