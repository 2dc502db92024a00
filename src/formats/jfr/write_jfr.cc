#include "src/formats/jfr/write_jfr.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "src/formats/jfr/constants.h"
#include "src/formats/jfr/events.h"
#include "src/formats/jfr/exact.h"
#include "src/formats/jfr/metadata.h"

namespace candor {
namespace {

// JFR gives every event a time, so the ledger says where that is not the sample's own.
Ledger WithWarningsAboutTime(const Profile& profile) {
  Ledger ledger = profile.ledger;
  if (!profile.timeline.IsKnown() && !profile.samples.empty()) {
    AddOnce(
        ledger.warnings,
        {"no_times", "the times of samples are not known; in JFR all are at the start of 1970"});
  } else if (const int64_t step_ns = profile.timeline.step_ns; step_ns > 0) {
    AddOnce(ledger.warnings, {"stepped_times",
                              "in JFR each sample is at the start of a step of " +
                                  std::to_string(step_ns / 1'000'000) + " ms, not at its own time",
                              "",
                              {{"step_ns", step_ns}}});
  }
  return ledger;
}

// All but the magic, for a chunk that has its events, pools and metadata in that order.
jfr::Bytes Header(const Timeline& timeline, uint64_t events, uint64_t pools, uint64_t metadata) {
  const uint64_t pools_at = jfr::kHeaderSize + events;
  const uint64_t size = pools_at + pools + metadata;
  if (size > jfr::kMostChunkBytes) {
    throw std::runtime_error("this profile would be over 1 GiB in one chunk of JFR");
  }
  jfr::Bytes header;
  header.PutBigEndian(2, 2);  // version 2.0, which every JDK reads
  header.PutBigEndian(0, 2);
  header.PutBigEndian(size, 8);
  header.PutBigEndian(pools_at, 8);
  header.PutBigEndian(pools_at + pools, 8);
  header.PutBigEndian(timeline.start_ns, 8);
  header.PutBigEndian(timeline.end_ns - timeline.start_ns, 8);
  header.PutBigEndian(timeline.start_ns, 8);  // in ticks
  header.PutBigEndian(1'000'000'000, 8);      // ticks a second
  header.PutBigEndian(jfr::kHasCompressedIntegers, 4);
  return header;
}

}  // namespace

void JfrWriter::WriteChunk(const Profile& profile, const Sink& out) {
  if (std::ranges::any_of(profile.ledger.events, &EventLedger::is_bare)) {
    throw std::runtime_error("collapsed stacks have neither times nor a unit, and JFR needs both");
  }
  std::vector<jfr::Part> parts = jfr::PartsOf(profile);
  for (const EventInfo& info : kEvents) {
    if (info.IsPeriodic()) rounders_[info.event].CountIntervals(profile, info.event, parts);
  }

  const Ledger ledger = WithWarningsAboutTime(profile);
  const jfr::ChunkKeys none;
  jfr::Constants constants(profile, last_keys_ ? *last_keys_ : none);
  jfr::Events events(profile, constants);
  events.AddAccount(ledger);
  events.AddJvms();
  for (const jfr::Part& part : parts) events.AddPart(part);
  for (const Span& pause : profile.timeline.SpansOf(SpanKind::kGcPause))
    events.AddPause(pause, pauses_++);

  const jfr::Bytes pools = constants.Record(
      profile.timeline.end_ns, jfr::ExactProfile(profile, ledger, last_keys_ == nullptr));
  const jfr::Bytes metadata = jfr::MetadataRecord();
  const jfr::Bytes header =
      Header(profile.timeline, events.Records().Size(), pools.Size(), metadata.Size());
  // Older releases of Mission Control read no event that follows the metadata.
  for (const std::string_view piece :
       {jfr::kMagic, header.View(), events.Records().View(), pools.View(), metadata.View()}) {
    out(piece);
  }
  last_keys_ = std::make_shared<const jfr::ChunkKeys>(std::move(constants).Keys());
}

}  // namespace candor
