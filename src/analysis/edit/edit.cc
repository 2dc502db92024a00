#include "src/analysis/edit/edit.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "src/analysis/edit/retime.h"
#include "src/analysis/edit/sample_copier.h"

namespace candor {
namespace {

// For each sample, whether its thread or any of its functions has a name that `accepts`.
std::vector<bool> Matches(const Profile& profile,
                          const std::function<bool(std::string_view)>& accepts, bool if_empty) {
  std::vector<bool> samples(profile.samples.size(), if_empty);
  if (!accepts) return samples;
  std::vector<bool> functions;
  for (const Function& function : profile.functions) functions.push_back(accepts(function.name));
  std::vector<bool> threads;
  for (const Thread& thread : profile.threads) {
    threads.push_back(!thread.name.empty() && accepts(thread.name));
  }
  std::vector<bool> stacks(profile.stacks.Size());
  for (StackId stack = 1; stack < stacks.size(); ++stack) {
    stacks[stack] = stacks[profile.stacks.Caller(stack)] ||
                    functions[profile.frames[profile.stacks.Leaf(stack)].function];
  }
  for (size_t i = 0; i < samples.size(); ++i) {
    samples[i] = stacks[profile.samples[i].stack] || threads[profile.samples[i].thread];
  }
  return samples;
}

Warning LeftOutWarning(const EventLedger& entry, int64_t left_out, int64_t kept) {
  const std::string_view event = InfoOf(entry.event).name;
  const auto part = static_cast<double>(left_out);
  return {"filtered",
          fmt::format("a filter left out {:.1f}% of the {} profile{}",
                      100 * part / (part + static_cast<double>(kept)), event,
                      entry.is_bare ? "" : "; the ledger still counts those samples"),
          event,
          {{"left_out", left_out}, {"kept", kept}}};
}

// A slow call's span ends at the moment of its sample.
void DropCallsLeftOut(const Profile& profile, const std::vector<uint32_t>& rows,
                      std::vector<Span>& spans) {
  std::set<int64_t> ends;
  for (const Moment& moment : profile.timeline.moments) {
    if (rows[moment.sample] == SampleCopier::kLeftOut &&
        InfoOf(profile.samples[moment.sample].event).has_calls)
      ends.insert(moment.time_ns);
  }
  std::erase_if(spans, [&](const Span& span) {
    return span.IsCall() && ends.contains(span.time_ns + span.duration_ns);
  });
}

}  // namespace

Profile Filter(const Profile& profile, const std::function<bool(std::string_view)>& include,
               const std::function<bool(std::string_view)>& exclude) {
  const std::vector<bool> included = Matches(profile, include, true);
  const std::vector<bool> excluded = Matches(profile, exclude, false);
  return Filter(profile, [&](size_t i) { return included[i] && !excluded[i]; });
}

Profile Filter(const Profile& profile, const std::function<bool(size_t)>& keeps) {
  std::vector<uint32_t> rows(profile.samples.size(), SampleCopier::kLeftOut);
  ProfileBuilder builder;
  SampleCopier copier(profile, builder);
  std::map<Event, int64_t> left_out;
  for (size_t i = 0; i < profile.samples.size(); ++i) {
    const Sample& sample = profile.samples[i];
    if (keeps(i)) {
      rows[i] = builder.AddSample(copier.Translate(sample));
    } else {
      left_out[sample.event] += sample.weight;
    }
  }
  copier.CopyTimeline(rows);
  DropCallsLeftOut(profile, rows, builder.Times().spans);
  Ledger ledger = profile.ledger;
  for (EventLedger& entry : ledger.events) {
    entry.calls.reset();
    if (left_out[entry.event] == 0) continue;
    const int64_t kept = builder.TotalWeight(entry.event);
    ledger.warnings.push_back(LeftOutWarning(entry, left_out[entry.event], kept));
    if (entry.is_bare) entry.sampled_total = kept;
  }
  Profile part = std::move(builder).Finish(std::move(ledger));
  Retime(profile.ledger, part);
  return part;
}

Profile FilterJvms(const Profile& profile, const std::function<bool(const Jvm&)>& keeps) {
  std::vector<Jvm> kept = {Jvm()};
  std::vector<uint32_t> places(profile.jvms.size());
  for (size_t jvm = 1; jvm < places.size(); ++jvm) {
    if (!keeps(profile.jvms[jvm])) continue;
    places[jvm] = kept.size();
    kept.push_back(profile.jvms[jvm]);
  }
  Profile part = Filter(profile, [&](size_t i) {
    return places[profile.threads[profile.samples[i].thread].jvm] != 0;
  });
  part.jvms = std::move(kept);
  for (Thread& thread : part.threads) thread.jvm = places[thread.jvm];
  return part;
}

Profile WithoutThreads(const Profile& profile) {
  ProfileBuilder builder;
  SampleCopier copier(profile, builder);
  for (const Sample& sample : profile.samples) {
    Sample copy = copier.Translate(sample);
    const bool is_bare = sample.stack == StackTree::kEmpty;
    const Thread& thread = profile.threads[sample.thread];
    copy.thread = copier.CopyThread({is_bare ? thread.name : "", 0, thread.jvm});
    builder.AddSample(copy);
  }
  return std::move(builder).Finish(profile.ledger);
}

Profile Reverse(const Profile& profile) {
  ProfileBuilder builder;
  SampleCopier copier(profile, builder);
  std::vector<uint32_t> rows;
  for (Sample sample : profile.samples) {
    StackId reversed = StackTree::kEmpty;
    for (StackId at = sample.stack; at != StackTree::kEmpty; at = profile.stacks.Caller(at)) {
      reversed = builder.Stacks().Push(reversed, copier.CopyFrame(profile.stacks.Leaf(at)));
    }
    sample.stack = StackTree::kEmpty;
    sample = copier.Translate(sample);
    sample.stack = reversed;
    rows.push_back(builder.AddSample(sample));
  }
  copier.CopyTimeline(rows);
  return std::move(builder).Finish(profile.ledger);
}

}  // namespace candor
