#include "src/formats/pprof/write_pprof.h"

#include <utf8.h>

#include <algorithm>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <vector>

#include "src/formats/jvm_text.h"
#include "src/formats/ledger_json.h"
#include "src/formats/ledger_text.h"
#include "src/formats/pprof/addresses.h"
#include "src/formats/pprof/columns.h"
#include "src/formats/pprof/gzip_writer.h"
#include "src/formats/pprof/schema.h"
#include "src/formats/pprof/write_jvm.h"
#include "src/formats/pprof/write_timeline.h"
#include "src/formats/safe_text.h"
#include "src/formats/view.h"

namespace candor {
namespace {

using namespace pprof;
using protozero::pbf_writer;

uint64_t MappingOf(FrameKind kind) {
  return std::ranges::find(kKindMappings, kind, &KindMapping::kind) - kKindMappings.begin() + 1;
}
constexpr uint64_t kThreadMappingId = kKindMappings.size() + 1;

Ledger PartOf(const Ledger& ledger, Event event) {
  Ledger part = ledger;
  const EventLedger* const entry = ledger.Find(event);
  part.events = {entry != nullptr ? *entry : EventLedger{.event = event}};
  return part;
}

// Protobuf lets a message's fields come in any order, so each string, function and location is
// written when it is first needed. Their ids are asked for before a message that uses them opens.
class Writer {
 public:
  Writer(const Profile& profile, Event event, bool is_heap, const Sink& out)
      : profile_(profile),
        is_heap_(is_heap),
        ledger_(PartOf(profile.ledger, event)),
        entry_(ledger_.events[0]),
        columns_(profile, entry_, is_heap),
        gzip_(out),
        function_ids_(profile.functions.size()),
        location_ids_(profile.frames.size()),
        thread_location_ids_(profile.threads.size()) {}

  void Write() {
    if (!is_heap_) top_.add_uint64(ProfileField::kVersion, kFormatVersion);
    String("");
    WriteTypes();
    WriteComments();
    for (const KindMapping& mapping : kKindMappings)
      WriteMapping(MappingOf(mapping.kind), mapping.file);
    WriteMapping(kThreadMappingId, kThreadMapping);
    for (const Sample& sample : profile_.samples) {
      if (columns_.Holds(sample.event)) WriteSample(sample);
      if (buffer_.size() < (64 << 10)) continue;
      gzip_.Write(buffer_);
      buffer_.clear();
    }
    gzip_.Write(buffer_);
    WriteTimeline(profile_, entry_.event, gzip_);
    gzip_.Finish();
  }

 private:
  int64_t String(std::string_view text) {
    const size_t known = strings_.Size();
    const uint32_t id = strings_.Intern(std::string(text));
    if (id < known) return id;
    // Strict protobuf parsers refuse a whole file for one broken sequence.
    const bool is_valid = utf8::is_valid(text);
    top_.add_string(ProfileField::kString, is_valid ? strings_[id] : utf8::replace_invalid(text));
    if (!is_valid) top_.add_bytes(ProfileField::kExactString, strings_[id]);
    return id;
  }

  void WriteValueType(uint32_t field, Columns::Type type) {
    const int64_t name_id = String(type.name);
    const int64_t unit_id = String(type.unit);
    pbf_writer message(top_, field);
    message.add_int64(ValueTypeField::kType, name_id);
    message.add_int64(ValueTypeField::kUnit, unit_id);
  }

  void WriteTypes() {
    for (const Columns::Type type : columns_.Types())
      WriteValueType(ProfileField::kSampleType, type);
    if (entry_.is_bare) return top_.add_bool(ProfileField::kIsBare, true);
    if (is_heap_)
      top_.add_int64(ProfileField::kDefaultSampleType, String(InfoOf(entry_.event).pprof_weight));
    WriteValueType(ProfileField::kPeriodType, columns_.PeriodType());
    top_.add_int64(ProfileField::kPeriod, columns_.Period());
    top_.add_int64(ProfileField::kDuration, ledger_.duration_ns);
  }

  void WriteComments() {
    const auto comment = [&](const std::string& text) {
      top_.add_int64(ProfileField::kComment, String(SafeText(text)));
    };
    comment("Candor profile, format " + std::to_string(kFormatVersion));
    if (!entry_.is_bare && entry_.has_counts) comment(EventSummary(entry_));
    if (ledger_.own_cpu_ns > 0) comment(CostSummary(ledger_));
    for (const Warning& warning : ledger_.warnings) comment("warning: " + warning.text);
    std::string json = LedgerJson(ledger_);
    std::erase(json, '\n');
    top_.add_int64(ProfileField::kComment, String(std::string(kLedgerComment) + json));
    for (size_t jvm = 1; jvm < profile_.jvms.size(); ++jvm) {
      comment("JVM: " + JvmSummary(profile_.jvms[jvm]));
      if (!is_heap_) WriteJvm(profile_.jvms[jvm], top_);
    }
  }

  void WriteMapping(uint64_t id, std::string_view file) {
    const int64_t file_id = String(file);
    pbf_writer message(top_, ProfileField::kMapping);
    message.add_uint64(MappingField::kId, id);
    message.add_uint64(MappingField::kStart, StartOf(id));
    message.add_uint64(MappingField::kLimit, StartOf(id + 1));
    message.add_int64(MappingField::kFile, file_id);
    message.add_bool(MappingField::kHasFunctions, true);
    message.add_bool(MappingField::kHasLines, true);
  }

  uint32_t WriteFunction(const Function& function) {
    const int64_t name = String(function.name);
    // pprof would take a system name that equals the name for C++, and cut `<...>` out of it.
    const int64_t full =
        function.signature.empty() ? 0 : String(function.name + function.signature);
    pbf_writer message(top_, ProfileField::kFunction);
    message.add_uint64(FunctionField::kId, ++functions_written_);
    message.add_int64(FunctionField::kName, name);
    if (full != 0) message.add_int64(FunctionField::kSystemName, full);
    return functions_written_;
  }

  uint32_t WriteLocation(uint64_t mapping, const Function& function, uint32_t function_id,
                         int32_t line_number) {
    pbf_writer message(top_, ProfileField::kLocation);
    message.add_uint64(LocationField::kId, ++locations_written_);
    message.add_uint64(LocationField::kMapping, mapping);
    message.add_uint64(LocationField::kAddress, AddressOf(mapping, function, line_number));
    pbf_writer line(message, LocationField::kLine);
    line.add_uint64(LineField::kFunction, function_id);
    if (line_number != 0) line.add_int64(LineField::kLine, line_number);
    return locations_written_;
  }

  uint32_t FrameLocation(FrameId id) {
    if (location_ids_[id] == 0) {
      const Frame& frame = profile_.frames[id];
      const Function& function = profile_.functions[frame.function];
      uint32_t& function_id = function_ids_[frame.function];
      if (function_id == 0) function_id = WriteFunction(function);
      location_ids_[id] = WriteLocation(MappingOf(frame.kind), function, function_id, frame.line);
    }
    return location_ids_[id];
  }

  uint32_t ThreadLocation(uint32_t thread) {
    uint32_t& id = thread_location_ids_[thread];
    if (id == 0) {
      const Function name{ThreadText(profile_.threads[thread], {})};
      id = WriteLocation(kThreadMappingId, name, WriteFunction(name), 0);
    }
    return id;
  }

  void WriteSample(const Sample& sample) {
    locations_.clear();
    for (StackId at = sample.stack; at != StackTree::kEmpty; at = profile_.stacks.Caller(at)) {
      locations_.push_back(FrameLocation(profile_.stacks.Leaf(at)));
    }
    if (locations_.empty()) locations_.push_back(ThreadLocation(sample.thread));
    const Thread& thread = profile_.threads[sample.thread];
    const int64_t name = String(thread.name);
    const int64_t name_key = String(kThreadLabel);
    const int64_t tid_key = String(kTidLabel);
    labels_.clear();
    for (const auto& [key, value] : profile_.labels[sample.labels]) {
      const int64_t key_id = String(key);
      labels_.emplace_back(key_id, String(value));
    }

    pbf_writer message(top_, ProfileField::kSample);
    message.add_packed_uint32(SampleField::kLocation, locations_.begin(), locations_.end());
    columns_.Write(sample, message);
    if (!is_heap_ && thread.jvm != 0) message.add_uint32(SampleField::kJvm, thread.jvm);
    for (const auto& [key, value] : labels_) {
      WriteLabel(message, key, LabelField::kText, value, /*is_programs=*/true);
    }
    // These come last, since the last of a key counts once pprof has rewritten the file.
    if (name != 0) WriteLabel(message, name_key, LabelField::kText, name);
    if (thread.tid != 0) WriteLabel(message, tid_key, LabelField::kNumber, thread.tid);
  }

  static void WriteLabel(pbf_writer& sample, int64_t key, uint32_t field, int64_t value,
                         bool is_programs = false) {
    pbf_writer label(sample, SampleField::kLabel);
    label.add_int64(LabelField::kKey, key);
    label.add_int64(field, value);
    if (is_programs) label.add_bool(LabelField::kIsPrograms, true);
  }

  const Profile& profile_;
  const bool is_heap_;
  const Ledger ledger_;
  const EventLedger& entry_;
  Columns columns_;
  GzipWriter gzip_;
  std::string buffer_;
  pbf_writer top_{buffer_};
  Interner<std::string> strings_;
  std::vector<uint32_t> function_ids_;  // in these three, zero until written
  std::vector<uint32_t> location_ids_;
  std::vector<uint32_t> thread_location_ids_;
  uint32_t functions_written_ = 0;
  uint32_t locations_written_ = 0;
  std::vector<uint32_t> locations_;  // this and the next are of the sample being written
  std::vector<std::pair<int64_t, int64_t>> labels_;
};

}  // namespace

void WritePprof(const Profile& profile, Event event, const Sink& out) {
  Writer(profile, event, false, out).Write();
}

void WriteHeapPprof(const Profile& profile, Event shown, const Sink& out) {
  Writer(profile, shown, true, out).Write();
}

}  // namespace candor
