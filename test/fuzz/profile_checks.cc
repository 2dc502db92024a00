#include "test/fuzz/profile_checks.h"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "src/formats/collapsed.h"
#include "src/formats/html/html.h"
#include "src/formats/jfr/write_jfr.h"
#include "src/formats/read/read_profile.h"
#include "src/formats/text/report.h"
#include "test/formats/profiles.h"
#include "test/fuzz/require.h"
#include "test/fuzz/soundness.h"

namespace candor {
namespace {

const View kFullView{
    .threads = true, .lines = true, .signatures = true, .kinds = true, .total = true};

Profile ReadAgain(const std::string& bytes, const std::string& name) {
  Profile profile;
  const std::string error = ErrorOf([&] { profile = ParseProfile(bytes, name); });
  Require(error == "no error", "what was written can be read", error);
  RequireSound(profile);
  return profile;
}

// The ledger's words are made safe when it is written, and JFR adds to its warnings.
Profile WithoutRemarks(Profile profile) {
  profile.ledger.warnings.clear();
  for (EventLedger& entry : profile.ledger.events) {
    entry.engine.clear();
    entry.incomplete = {{"", entry.Incomplete()}};
  }
  return profile;
}

void RequireSameFacts(const Profile& before, const Profile& after, Event event) {
  const std::multiset<std::string> old_facts = Facts(before, event);
  const std::multiset<std::string> new_facts = Facts(after, event);
  if (old_facts == new_facts) return;
  std::vector<std::string> changed;
  std::ranges::set_symmetric_difference(old_facts, new_facts, std::back_inserter(changed));
  Require(false, "pprof and JFR lose nothing", changed.front() + '\n' + changed.back());
}

double WeightInIntervals(const Profile& profile, const EventLedger& entry) {
  double weight = 0;
  for (const Sample& sample : profile.samples) {
    if (sample.event == entry.event) weight += static_cast<double>(sample.weight);
  }
  return weight / static_cast<double>(std::max<int64_t>(entry.interval, 1));
}

int64_t TotalWeight(const Profile& profile, Event event) {
  int64_t weight = 0;
  for (const Sample& sample : profile.samples) weight += sample.event == event ? sample.weight : 0;
  return weight;
}

void CheckCollapsed(const Profile& profile, const EventLedger& entry) {
  std::string text;
  WriteCollapsed(profile, entry.event, kFullView, [&](std::string_view part) { text += part; });
  const int64_t weight = TotalWeight(profile, entry.event);
  Require(text.empty() == (weight == 0), "collapsed stacks are empty only without weight");
  if (text.empty()) return;
  const Profile again = ReadAgain(text, "again.collapsed");
  const EventLedger& read = again.ledger.events[0];
  const __int128 scale = entry.is_bare ? entry.interval : 1;
  Require(TotalWeight(again, read.event) * scale == __int128{weight} * read.interval,
          "collapsed stacks keep the total", text);
}

// JFR has an event for each interval and each wait, so a few bytes can ask for millions of events.
// That is allowed, and too slow to do thousands of times.
bool IsLongInJfr(const Profile& profile) {
  double events = 0;
  for (const EventLedger& entry : profile.ledger.events) {
    if (entry.event == Event::kCpu || entry.event == Event::kWall)
      events += WeightInIntervals(profile, entry);
  }
  for (const Sample& sample : profile.samples) {
    if (sample.event == Event::kLock) events += static_cast<double>(sample.count);
  }
  return events > 10'000;
}

void CheckJfr(const Profile& profile, const Profile& plain) {
  if (profile.ledger.events[0].is_bare || IsLongInJfr(profile)) return;
  std::string bytes;
  JfrWriter().WriteChunk(profile, [&](std::string_view part) { bytes += part; });
  const Profile again = WithoutRemarks(ReadAgain(bytes, "again.jfr"));
  for (const EventLedger& entry : plain.ledger.events) RequireSameFacts(plain, again, entry.event);
}

std::optional<Profile> ReadOrRefuse(std::string_view bytes, const std::string& name) {
  try {
    return ParseProfile(bytes, name);
  } catch (const std::runtime_error& error) {
    RequireOneLine(error.what());
    Require(std::string_view(error.what()).starts_with(name + ':'), "an error names the file");
    return std::nullopt;
  }
}

}  // namespace

void CheckProfileFile(std::string_view bytes, const std::string& name) {
  const std::optional<Profile> profile = ReadOrRefuse(bytes, name);
  if (!profile) return;
  RequireSound(*profile);

  const Sink discard = [](std::string_view) {};
  WriteHtml(*profile, kFullView, name, discard);
  WriteText(*profile, kFullView, discard);
  const Profile plain = WithoutRemarks(*profile);
  for (const EventLedger& entry : profile->ledger.events) {
    CheckCollapsed(*profile, entry);
    const Profile again = ReadAgain(Pprof(*profile, entry.event), "again.pb.gz");
    RequireSameFacts(plain, WithoutRemarks(again), entry.event);
  }
  CheckJfr(*profile, plain);
}

}  // namespace candor
