#include "test/formats/any_profile.h"

#include "src/analysis/edit/profile_builder.h"
#include "test/formats/profiles.h"
#include "test/support/property.h"

namespace candor {
namespace {

constexpr std::array kGeneratedEvents = {Event::kCpu, Event::kAlloc, Event::kLive};

std::string AnyName() {
  return AnyMixOf({"a", "B.c", ";", ":7", "_[j]", "[x tid=1]", "\xff", "\n"});
}

std::vector<StackId> AnyStacks(ProfileBuilder& builder) {
  std::vector<StackId> stacks = {StackTree::kEmpty};
  for (int left = Below(12); left > 0; --left) {
    const Frame frame{builder.AddFunction({AnyName(), AnyOf({"", "(I)V", "x"})}), Below(4) - 1,
                      static_cast<FrameKind>(Below(10))};
    stacks.push_back(builder.Stacks().Push(*rc::gen::elementOf(stacks), builder.AddFrame(frame)));
  }
  return stacks;
}

Labels AnyLabels() {
  Labels labels;
  for (int left = Below(3); left > 0; --left) {
    labels[Below(2) == 0 ? AnyName() : AnyOf({"thread", "tid", "thread_id", ""})] = AnyName();
  }
  return labels;
}

// Times are few, so that moments coincide with each other and with both ends.
Timeline AnySpanAndPauses() {
  const int64_t start_ns = kRecordingStartNs + Below(10);
  Timeline timeline{start_ns, start_ns + Below(20), Below(3)};
  for (int left = Below(4); left > 0; --left) {
    timeline.spans.push_back({start_ns + Below(20), Below(5)});
  }
  return timeline;
}

}  // namespace

int Below(int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); }

Profile AnyTimedProfile() {
  ProfileBuilder builder;
  const std::vector<StackId> stacks = AnyStacks(builder);
  const Timeline& times = builder.Times() = AnySpanAndPauses();
  const auto span_ns = static_cast<int>(times.end_ns - times.start_ns);
  for (int left = Below(12); left > 0; --left) {
    Sample sample{kGeneratedEvents.at(Below(3)), builder.AddThread({AnyName(), Below(3)}),
                  *rc::gen::elementOf(stacks)};
    sample.labels = builder.AddLabels(AnyLabels());
    for (int parts = 1 + Below(3); parts > 0; --parts) {
      sample.count = 1 + Below(100);
      sample.weight = int64_t{Below(1 << 30)} << Below(24);
      sample.objects = sample.event == Event::kCpu ? 0 : Below(1000) / 8.0;
      if (sample.event == Event::kLive) {
        builder.AddSample(sample);
      } else {
        builder.AddSampleAt(times.start_ns + Below(span_ns + 1), sample);
      }
    }
  }
  Ledger ledger{.events = {}, .duration_ns = span_ns, .warnings = {}};
  for (const Event event : kGeneratedEvents) {
    ledger.events.push_back({.event = event,
                             .engine = "any",
                             .interval = 1000,
                             .whole = builder.TotalCount(event),
                             .sampled_total = builder.TotalWeight(event)});
  }
  return std::move(builder).Finish(ledger);
}

Profile AnyUntimedProfile() {
  Profile profile = AnyTimedProfile();
  profile.timeline = {};
  for (Sample& sample : profile.samples) sample.objects /= 7;
  profile.ledger = Recording().ledger;
  for (EventLedger& entry : profile.ledger.events) {
    entry.is_bare = Below(4) == 0;
    if (entry.is_bare) entry.interval = 1000;
  }
  return profile;
}

}  // namespace candor
