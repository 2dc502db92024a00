#include "src/formats/jfr/exact.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "src/formats/ledger_json.h"

namespace candor::jfr {
namespace {

// Numbers the ids that are in use from zero.
using Renumbering = Interner<uint32_t, MixBits>;

uint64_t ObjectBits(double objects) { return __builtin_bswap64(std::bit_cast<uint64_t>(objects)); }

void PutLedger(const Ledger& ledger, Bytes& out) {
  out.Put(ledger.duration_ns, ledger.own_cpu_ns, ledger.own_memory_bytes, ledger.warnings.size());
  for (const Warning& warning : ledger.warnings) out.Put(Raw{warning.text});
  out.Put(ledger.events.size());
  for (const EventLedger& entry : ledger.events) {
    out.Put(entry.event, Raw{entry.engine}, entry.interval, entry.whole, entry.dropped,
            entry.sampled_total, entry.metered_total.has_value());
    if (entry.metered_total) out.Put(*entry.metered_total);
    out.Put(entry.incomplete.size());
    for (const auto& [reason, samples] : entry.incomplete) out.Put(Raw{reason}, samples);
  }
}

// Callers keep lower numbers than their callees.
Renumbering StacksInUse(const Profile& profile) {
  std::vector<bool> is_used(profile.stacks.Size());
  is_used[StackTree::kEmpty] = true;
  for (const Sample& sample : profile.samples) {
    for (StackId at = sample.stack; !is_used[at]; at = profile.stacks.Caller(at))
      is_used[at] = true;
  }
  Renumbering stacks;
  for (StackId stack = 0; stack < is_used.size(); ++stack) {
    if (is_used[stack]) stacks.Intern(stack);
  }
  return stacks;
}

void PutStacks(const Profile& profile, const Renumbering& stacks, Bytes& out) {
  Renumbering frames;
  Bytes nodes;
  for (uint32_t i = 1; i < stacks.Size(); ++i) {
    nodes.Put(stacks.Find(profile.stacks.Caller(stacks[i])),
              frames.Intern(profile.stacks.Leaf(stacks[i])));
  }
  Renumbering functions;
  Bytes sites;
  for (const FrameId id : frames.Values()) {
    const Frame& frame = profile.frames[id];
    sites.Put(functions.Intern(frame.function), static_cast<uint32_t>(frame.line), frame.kind);
  }
  out.Put(functions.Size());
  for (const uint32_t id : functions.Values()) {
    out.Put(Raw{profile.functions[id].name}, Raw{profile.functions[id].signature});
  }
  out.Put(frames.Size(), sites, stacks.Size() - 1, nodes);
}

void PutSamples(const Profile& profile, const Renumbering& stacks, Bytes& out) {
  Renumbering threads;
  Renumbering labels;
  Bytes rows;
  for (const Sample& sample : profile.samples) {
    rows.Put(sample.event, threads.Intern(sample.thread), stacks.Find(sample.stack),
             labels.Intern(sample.labels), sample.count, sample.weight, ObjectBits(sample.objects));
  }
  out.Put(threads.Size());
  for (const uint32_t id : threads.Values()) {
    const Thread& thread = profile.threads[id];
    out.Put(Raw{thread.name}, (uint64_t{thread.jvm} << 32) | static_cast<uint32_t>(thread.tid));
  }
  out.Put(labels.Size());
  for (const uint32_t id : labels.Values()) {
    out.Put(profile.labels[id].size());
    for (const auto& [key, value] : profile.labels[id]) out.Put(Raw{key}, Raw{value});
  }
  out.Put(profile.samples.size(), rows);
}

void PutTimes(const Timeline& timeline, Bytes& out) {
  out.Put(timeline.moments.size());
  int64_t last_ns = timeline.start_ns;
  for (const Moment& moment : timeline.moments) {
    out.Put(moment.time_ns - std::exchange(last_ns, moment.time_ns), moment.sample, moment.count,
            moment.weight, ObjectBits(moment.objects));
  }
  const std::vector<Span> pauses = timeline.SpansIf(&Span::IsPlainPause);
  out.Put(pauses.size());
  for (const Span& pause : pauses) out.Put(pause.time_ns, pause.duration_ns);
}

void PutWarningCodes(const std::vector<Warning>& warnings, Bytes& out) {
  if (!HasCodes(warnings)) return;
  Bytes section;
  for (const Warning& warning : warnings) {
    section.Put(Raw{warning.code}, Raw{warning.subject}, warning.numbers.size());
    for (const auto& [name, number] : warning.numbers) section.Put(Raw{name}, number);
  }
  out.Put(Section::kWarningCodes, Raw{section.View()});
}

void PutOtherSpans(const std::vector<Span>& spans, Bytes& out) {
  if (spans.empty()) return;
  Bytes section;
  section.Put(spans.size());
  for (const Span& span : spans)
    section.Put(span.time_ns, span.duration_ns, span.kind, span.thread, span.inner_ns,
                Raw{span.name});
  out.Put(Section::kOtherSpans, Raw{section.View()});
}

void PutHistograms(const Ledger& ledger, Bytes& out) {
  const auto has_any = [](const EventLedger& entry) {
    return entry.calls || entry.holdings || entry.durations != Durations();
  };
  if (ledger.vitals != Vitals() || std::ranges::any_of(ledger.events, has_any))
    out.Put(Section::kHistograms, Raw{LedgerJson(ledger)});
}

}  // namespace

Bytes ExactProfile(const Profile& profile, const Ledger& ledger, bool is_first) {
  Bytes out;
  out.Put(kExactVersion);
  PutLedger(ledger, out);
  out.Put(profile.timeline.start_ns, profile.timeline.end_ns, profile.timeline.step_ns);
  const Renumbering stacks = StacksInUse(profile);
  PutStacks(profile, stacks, out);
  PutSamples(profile, stacks, out);
  PutTimes(profile.timeline, out);
  out.Put(is_first);
  for (const EventLedger& entry : ledger.events) out.Put(entry.peak_interval, entry.has_counts);
  PutWarningCodes(ledger.warnings, out);
  PutOtherSpans(profile.timeline.SpansIf(&Span::IsPlainPause, false), out);
  PutHistograms(ledger, out);
  return out;
}

}  // namespace candor::jfr
