#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/profile/profile.h"
#include "test/support/java.h"

namespace candor {

using Totals = std::map<std::string, double>;

// Returns what a program in the JDK's bin/ prints.
std::string RunTool(int jdk, std::vector<std::string> command, const Folder& folder);

// What RecordingFile sees in the folder's a.jfr.
Totals TotalsOf(int jdk, const Folder& folder);

// The part of a .jfc file that turns one of the JDK's events on, with one more setting.
std::string Enabled(const std::string& type, const std::string& name, const std::string& value);

Stacks CollapsedOf(const Profile& profile, Event event);

}  // namespace candor
