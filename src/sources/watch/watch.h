#pragma once

#include <atomic>
#include <optional>

#include "src/sources/watch/groups.h"
#include "src/sources/watch/lookout.h"
#include "src/sources/watch/monitors.h"
#include "src/sources/watch/roster.h"
#include "src/sources/watch/survey.h"

namespace candor {

// What the sources share that look at other threads than the one that they run on.
struct Watch {
  explicit Watch(SourceHost& host)
      : roster(host.Traits()), groups(host), lookout(host), survey(host, lookout) {}

  Roster roster;
  Groups groups;
  Lookout lookout;
  Survey survey;
  std::optional<Monitors> monitors;  // once the JVM is live, if the table walker is on
  std::atomic<int> depth{0};         // the greatest that any recording wants
};

// For WhyNot.
inline std::string WhyNoTables(const JvmTraits& jvm, Event event) {
  if (jvm.WhyNoTables().empty()) return "";
  return "'" + std::string(InfoOf(event).name) + "' needs the table walker, which is off (" +
         jvm.WhyNoTables() + ")";
}

}  // namespace candor
