#pragma once

#include <string>
#include <utility>
#include <vector>

#include "src/profile/jvm.h"

// A JVM's facts in words. They are not yet safe to show: see SafeText.
namespace candor {

// shop.jar, pid 4711 on web-1
std::string JvmName(const Jvm& jvm);

// The name, and then the version, the collector and the limits.
std::string JvmSummary(const Jvm& jvm);

// All that is known, each under a heading.
std::vector<std::pair<std::string, std::string>> JvmDetails(const Jvm& jvm);

}  // namespace candor
