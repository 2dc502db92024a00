#pragma once

#include "src/cli/command_line.h"
#include "src/profile/profile.h"

namespace candor {

// For a window, which may have forgotten the start of what `--from` asks for.
void SayIfWindowIsShort(const Timeline& window, const Arguments& arguments);

// --from, --to, --label and --jvm; and --include and --exclude.
void AddSelectionFlags(const Flags& flags);
void AddPatternFlags(const Flags& flags);

// The part of a profile that --from, --to, --label, --jvm, --include and --exclude choose. Throws
// with one line for the user.
Profile Select(Profile profile, const Arguments& arguments);

}  // namespace candor
