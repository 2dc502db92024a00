#include "src/formats/read/jfr_exact.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "src/formats/read/jfr_cursor.h"
#include "src/formats/read/limits.h"
#include "src/formats/read/parse_ledger.h"

namespace candor {
namespace {

// Its tables lead from the chunk's numbers to the builder's. Braces evaluate in order, which the
// reading of several values into one struct relies on.
class ExactReader {
 public:
  ExactReader(std::string_view bytes, const std::vector<uint32_t>& jvms, BoundedBuilder& builder)
      : in_(bytes), jvms_(jvms), builder_(builder) {}

  ExactChunk Read() {
    if (const int64_t version = Amount(); version != jfr::kExactVersion) {
      throw std::runtime_error("this profile has format " + std::to_string(version) +
                               ", which needs a newer Candor");
    }
    ReadLedger();
    const Timeline span{JfrTime(Signed()), JfrTime(Signed()), JfrTime(Signed())};
    if (span.end_ns < span.start_ns) RefuseJfr("a chunk ends before it starts");
    ReadStacks();
    ReadSamples();
    if (span.IsKnown()) {
      builder_.Cover(span.start_ns, span.end_ns, span.step_ns);
    } else if (!rows_.empty()) {
      builder_.ForgoTimeline();
    }
    ReadTimes(span.start_ns);
    const bool is_first = ReadEnding();
    return {std::move(ledger_), std::move(live_), span.start_ns, span.end_ns, is_first};
  }

 private:
  // A sample, and what of it no moment has taken yet.
  struct Row {
    uint32_t id;
    int64_t count;
    int64_t weight;
    bool is_live;
  };

  int64_t Signed() { return static_cast<int64_t>(in_.Number()); }
  int32_t Int() { return static_cast<int32_t>(in_.Number()); }
  int64_t Amount() { return JfrAmount(Signed()); }
  std::string Text() { return std::string(in_.String().bytes); }
  Event AnEvent() { return static_cast<Event>(in_.Index(kEvents.size())); }
  uint32_t OneOf(const std::vector<uint32_t>& table) { return table[in_.Index(table.size())]; }

  Thread AThread() {
    std::string name = Text();
    const uint64_t place = in_.Number();
    if ((place >> 32) >= jvms_.size()) RefuseJfr("a thread's JVM is missing");
    return {std::move(name), static_cast<int32_t>(place), jvms_[place >> 32]};
  }

  double Objects() {
    const auto objects = std::bit_cast<double>(__builtin_bswap64(in_.Number()));
    if (std::isnan(objects) || objects < 0 || objects >= 0x1p63) {
      RefuseJfr("a number of objects is out of range");
    }
    return objects;
  }

  template <typename Action>
  void Repeat(const ReadLimit& limit, Action read_one) {
    const uint64_t length = in_.Length();
    limit.Check(length);
    for (uint64_t i = 0; i < length; ++i) read_one();
  }

  void TakeFromJson(Ledger json) {
    for (EventLedger& saved : json.events) {
      const auto entry = std::ranges::find(ledger_.events, saved.event, &EventLedger::event);
      if (entry == ledger_.events.end() || entry->sampled_total != saved.sampled_total)
        RefuseJfr("a chunk's two ledgers differ");
      entry->durations = std::move(saved.durations);
      entry->calls = std::move(saved.calls);
      entry->holdings = std::move(saved.holdings);
    }
    ledger_.vitals = std::move(json.vitals);
  }

  void ReadLedger() {
    ledger_ = {{}, Amount(), Amount(), Amount(), {}};
    Repeat(kRemarkLimit, [&] { ledger_.warnings.emplace_back("", Text()); });
    Repeat(kRemarkLimit, [&] {
      const uint64_t place = in_.Number();
      if (place >= kEvents.size()) {
        throw std::runtime_error(
            "this profile has an event that this release does not know, which needs a newer "
            "Candor");
      }
      EventLedger entry{kEvents[place].event, Text(), Amount(), Amount(), {}, Amount(), Amount()};
      if (in_.Number() != 0) entry.metered_total = Signed();
      Repeat(kRemarkLimit, [&] { entry.incomplete.insert({Text(), Amount()}); });
      if (ledger_.Find(entry.event) != nullptr) RefuseJfr("the ledger has an event twice");
      ledger_.events.push_back(std::move(entry));
    });
  }

  void ReadStacks() {
    constexpr size_t kKinds = static_cast<size_t>(FrameKind::kKernel) + 1;
    std::vector<uint32_t> functions;
    Repeat(kTableLimit, [&] { functions.push_back(builder_.AddFunction({Text(), Text()})); });
    std::vector<FrameId> frames;
    Repeat(kTableLimit, [&] {
      frames.push_back(
          builder_.AddFrame({OneOf(functions), Int(), static_cast<FrameKind>(in_.Index(kKinds))}));
    });
    Repeat(kTreeLimit, [&] {
      const StackId caller = OneOf(stacks_);
      stacks_.push_back(builder_.Push(caller, OneOf(frames)));
    });
  }

  void ReadSamples() {
    std::vector<uint32_t> threads;
    Repeat(kTableLimit, [&] { threads.push_back(builder_.AddThread(AThread())); });
    std::vector<uint32_t> labels;
    Repeat(kTableLimit, [&] {
      Labels set;
      Repeat(kTableLimit, [&] { set.insert({Text(), Text()}); });
      labels.push_back(builder_.AddLabels(set));
    });
    Repeat(kRowLimit, [&] {
      Sample sample{AnEvent(), OneOf(threads), OneOf(stacks_)};
      sample.labels = OneOf(labels);
      sample.count = Amount();
      sample.weight = Amount();
      sample.objects = Objects();
      if (ledger_.Find(sample.event) == nullptr) RefuseJfr("a sample's event is not in the ledger");
      const bool is_live = InfoOf(sample.event).IsGauge();
      if (is_live) live_.push_back(sample);
      rows_.push_back(
          {is_live ? 0 : builder_.AddSample(sample), sample.count, sample.weight, is_live});
    });
  }

  void ReadTimes(int64_t time_ns) {
    Repeat(kMomentLimit, [&] {
      time_ns = JfrTime(CheckedSum(time_ns, Signed()));
      Row& row = rows_[in_.Index(rows_.size())];
      if (row.is_live) RefuseJfr("live objects have a moment");
      const Moment moment{time_ns, row.id, in_.Index(size_t{1} << 32), Amount(), Objects()};
      row.count -= moment.count;
      row.weight -= moment.weight;
      if (row.count < 0 || row.weight < 0) RefuseJfr("moments add up to more than their sample");
      builder_.AddMoment(moment);
    });
    Repeat(kMomentLimit, [&] {
      builder_.AddSpan({JfrTime(Signed()), JfrTime(Signed()), SpanKind::kGcPause});
    });
  }

  // Returns whether the chunk says that it begins a file.
  bool ReadEnding() {
    if (in_.Rest().empty()) return false;
    const bool is_first = in_.Number() != 0;
    for (EventLedger& entry : ledger_.events) {
      entry.peak_interval = Amount();
      entry.has_counts = in_.Number() != 0;
    }
    while (!in_.Rest().empty()) {
      const uint64_t tag = in_.Number();
      const JfrCursor section(in_.String().bytes);
      const JfrCursor rest = std::exchange(in_, section);
      if (tag <= UINT8_MAX) ReadSection(static_cast<jfr::Section>(tag));
      in_ = rest;
    }
    return is_first;
  }

  void ReadSection(jfr::Section section) {
    switch (section) {
      case jfr::Section::kWarningCodes:
        for (Warning& warning : ledger_.warnings) {
          warning.code = Text();
          warning.subject = Text();
          Repeat(kRemarkLimit, [&] { warning.numbers.insert({Text(), Signed()}); });
        }
        break;
      case jfr::Section::kHistograms:
        TakeFromJson(ParseLedger(in_.Rest()));
        break;
      case jfr::Section::kOtherSpans:
        Repeat(kMomentLimit, [&] {
          builder_.AddSpan({JfrTime(Signed()), JfrTime(Signed()),
                            static_cast<SpanKind>(in_.Index(UINT8_MAX + 1)),
                            Signed() % kEndOfTimeNs, Signed(), Text()});
        });
        break;
    }
  }

  JfrCursor in_;
  const std::vector<uint32_t>& jvms_;
  BoundedBuilder& builder_;
  Ledger ledger_;
  std::vector<StackId> stacks_ = {StackTree::kEmpty};
  std::vector<Row> rows_;
  std::vector<Sample> live_;
};

}  // namespace

ExactChunk ReadExactProfile(std::string_view bytes, const std::vector<uint32_t>& jvms,
                            BoundedBuilder& builder) {
  return ExactReader(bytes, jvms, builder).Read();
}

}  // namespace candor
