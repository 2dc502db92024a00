#pragma once

#include <set>
#include <string>
#include <vector>

#include "src/analysis/methods/method_tree.h"
#include "src/formats/text/event_sums.h"
#include "src/formats/text/report.h"

// The ways to group one event's samples into rows, in no order.
namespace candor {

struct Listing {
  struct Item {
    std::string name;
    Sums self{};
    Tally total{};
  };

  std::string noun;
  std::vector<Item> items;
  bool has_totals = false;
  bool has_objects = false;
  bool has_whole_bytes = false;  // even where they are estimates
};

// Which frames answer for the event's samples in a report.
Charging ChargingFor(const Profile& profile, Event event, const ReportOptions& options);
// Unless the options say otherwise, it does for a profile that names its JVM.
bool FindsOwnCode(const Profile& profile, const ReportOptions& options);

std::string ThreadOf(const Profile& profile, const Sample& sample);

// Such as the class of the object or lock. A dropped sample has NoSubject.
std::string SubjectOf(const Profile& profile, const Sample& sample);
std::string NoSubject(Event event);

// Those that some sample has, of any event.
std::set<std::string> LabelKeys(const Profile& profile);

Listing ListMethods(const Profile& profile, Event event, const ReportOptions& options);
Listing ListByJvm(const Profile& profile, const EventLedger& entry);
Listing ListThreads(const Profile& profile, const EventLedger& entry);
Listing ListSubjects(const Profile& profile, const EventLedger& entry);
Listing ListLabelValues(const Profile& profile, const EventLedger& entry, const std::string& key);

// The libraries' methods whose samples were charged to the user's code.
Listing ListLibraryLeaves(const Profile& profile, const EventLedger& entry);

// The stubs and native functions whose samples were charged to a Java method.
Listing ListNativeLeaves(const Profile& profile, const EventLedger& entry);

}  // namespace candor
