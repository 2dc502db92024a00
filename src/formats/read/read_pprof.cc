#include "src/formats/read/read_pprof.h"

#include <algorithm>
#include <optional>

#include "src/formats/pprof/schema.h"
#include "src/formats/read/frame_text.h"
#include "src/formats/read/limits.h"
#include "src/formats/read/pprof_labels.h"
#include "src/formats/read/pprof_tables.h"
#include "src/formats/read/pprof_timeline.h"
#include "src/formats/read/pprof_values.h"
#include "src/formats/read/timeline_fault.h"

namespace candor {
namespace {

using namespace pprof;

// Entries by the ids that the file gave them.
template <typename T>
class ById {
 public:
  explicit ById(const char* what) : what_(what) {}

  void Add(int64_t id, T entry) {
    if (ids_.Intern(id) != entries_.size())
      RefusePprof(what_ + " " + std::to_string(id) + " comes twice");
    entries_.push_back(std::move(entry));
  }

  const T* Find(int64_t id) const {
    const uint32_t index = ids_.Find(id);
    return index < entries_.size() ? &entries_[index] : nullptr;
  }

  const T& At(int64_t id) const {
    const T* const entry = Find(id);
    if (entry == nullptr) RefusePprof("there is no " + what_ + " " + std::to_string(id));
    return *entry;
  }

 private:
  std::string what_;
  Interner<uint64_t, MixBits> ids_;
  std::vector<T> entries_;
};

class PprofReader {
 public:
  explicit PprofReader(std::string_view bytes)
      : bytes_(bytes),
        tables_(bytes),
        values_(tables_),
        frames_left_(16 * bytes.size() + (1 << 24)) {}

  Profile Read() && {
    for (const std::string_view message : tables_.mappings) {
      mappings_.Add(NumberIn(message, MappingField::kId),
                    tables_.StringIn(message, MappingField::kFile));
    }
    for (const std::string_view message : tables_.functions) ReadFunction(message);
    for (const std::string_view message : tables_.locations) ReadLocation(message);
    for (ProtoFields fields(bytes_); fields.Next();) {
      if (fields.Tag() == ProfileField::kSample) {
        ReadSample(fields.Bytes());
      } else {
        fields.Skip();
      }
    }
    Ledger ledger = values_.LedgerOf(builder_);
    Profile profile = std::move(builder_).Finish(std::move(ledger));
    if (IsOwn()) profile.timeline = ReadPprofTimeline(tables_, rows_);
    if (const auto fault = FindTimelineFault(profile)) RefusePprof(*fault);
    return profile;
  }

 private:
  bool IsOwn() const { return tables_.version != 0; }

  void ReadFunction(std::string_view message) {
    std::string_view name = names_.Counted(tables_.StringIn(message, FunctionField::kName));
    const std::string_view full =
        names_.Counted(tables_.StringIn(message, FunctionField::kSystemName));
    if (name.empty() && !IsOwn()) name = full.empty() ? "[unknown]" : full;
    const std::string_view rest = full.starts_with(name) ? full.substr(name.size()) : "";
    const std::string_view signature = IsOwn() || rest.starts_with('(') ? rest : "";
    const FrameParts parts = IsOwn() ? FrameParts{name} : ParseFrame(name);
    const uint32_t function =
        builder_.AddFunction({std::string(parts.name), std::string(signature)});
    functions_.Add(NumberIn(message, FunctionField::kId), {function, parts.line, parts.kind});
  }

  void ReadLocation(std::string_view message) {
    const std::string_view* const mapping =
        mappings_.Find(NumberIn(message, LocationField::kMapping));
    const std::string_view file = mapping != nullptr ? *mapping : "";
    const auto* const known = std::ranges::find(kKindMappings, file, &KindMapping::file);
    std::vector<FrameId> frames;  // leaf first
    for (ProtoFields fields(message); fields.Next();) {
      if (fields.Tag() != LocationField::kLine) {
        fields.Skip();
        continue;
      }
      const std::string_view line = fields.Bytes();
      Frame frame = functions_.At(NumberIn(line, LineField::kFunction));
      if (const int32_t number = NarrowOrZero(NumberIn(line, LineField::kLine)))
        frame.line = number;
      if (known != kKindMappings.end()) frame.kind = known->kind;
      frames.push_back(builder_.AddFrame(frame));
      kDepthLimit.Check(frames.size());
      kTableLimit.Check(builder_.Frames().size());
    }
    if (frames.empty()) frames.push_back(UnnamedFrame(file));
    if (file == kThreadMapping) frames.clear();
    locations_.Add(NumberIn(message, LocationField::kId), std::move(frames));
  }

  // As Candor names native code without a symbol: by its library.
  FrameId UnnamedFrame(std::string_view file) {
    const std::string library(names_.Counted(file).substr(file.rfind('/') + 1));
    const std::string name =
        library.starts_with('[') ? library : '[' + (library.empty() ? "unknown" : library) + ']';
    return builder_.AddFrame({builder_.AddFunction({name}), 0, FrameKind::kNative});
  }

  void AddLocation(int64_t id) {
    const std::vector<FrameId>& frames = locations_.At(id);
    frames_.insert(frames_.end(), frames.begin(), frames.end());
    kDepthLimit.Check(frames_.size());
    // One byte can name a location of thousands of inlined frames, again and again.
    if (frames.size() > frames_left_) RefusePprof("its stacks expand beyond all proportion");
    frames_left_ -= frames.size();
  }

  void AddValue(int64_t value) {
    if (numbers_.size() == tables_.sample_types.size()) RefusePprof("a sample has too many values");
    numbers_.push_back(value);
  }

  // async-profiler ends an allocation's stack in its class; Go ends it in a function, with a line.
  FrameId MarkedIfClass(FrameId leaf) {
    const Frame frame = builder_.Frames()[leaf];
    constexpr size_t kLongestClass = 1024;  // keeps the cost of a sample small
    const std::string& name = builder_.FunctionOf(leaf).name;
    if (frame.line != 0 || name.size() > kLongestClass || LooksLikeClass(name) == ClassLook::kNo)
      return leaf;
    return builder_.AddFrame({frame.function, 0, FrameKind::kClass});
  }

  void ReadSample(std::string_view message) {
    frames_.clear();
    numbers_.clear();
    labels_.Clear();
    std::optional<int64_t> count;
    std::optional<int64_t> weight;
    std::optional<double> objects;
    for (ProtoFields fields(message); fields.Next();) {
      const uint32_t tag = fields.Tag();
      if (tag == SampleField::kLocation) {
        fields.EachNumber([&](int64_t id) { AddLocation(id); });
      } else if (tag == SampleField::kValue) {
        fields.EachNumber([&](int64_t value) { AddValue(value); });
      } else if (tag == SampleField::kLabel) {
        labels_.Read(fields.Bytes());
      } else if (IsOwn() && tag == SampleField::kCount) {
        count = fields.Number();
      } else if (IsOwn() && tag == SampleField::kWeight) {
        weight = fields.Number();
      } else if (IsOwn() && tag == SampleField::kObjects) {
        objects = fields.Double();
      } else if (IsOwn() && tag == SampleField::kJvm) {
        labels_.SetJvm(fields.Number());
      } else {
        fields.Skip();
      }
    }
    if (numbers_.size() != tables_.sample_types.size()) RefusePprof("a sample lacks a value");

    for (Sample& sample : values_.SamplesOf(numbers_)) {
      sample.count = count.value_or(sample.count);
      sample.weight = weight.value_or(sample.weight);
      sample.objects = objects.value_or(sample.objects);
      AddSample(sample);
    }
  }

  // With the frames and labels that were read last.
  void AddSample(Sample& sample) {
    const bool has_sane_objects = sample.objects >= 0 && sample.objects <= 0x1p63;
    if (sample.count < 0 || sample.weight < 0 || !has_sane_objects)
      RefusePprof("a value is out of range");
    if (!IsOwn() && sample.weight == 0) return;
    labels_.Fill(sample);
    const bool may_end_in_class = !IsOwn() && InfoOf(sample.event).leaf == Leaf::kClass;
    for (size_t i = frames_.size(); i-- > 0;) {
      const FrameId frame = i == 0 && may_end_in_class ? MarkedIfClass(frames_[i]) : frames_[i];
      sample.stack = builder_.Stacks().Push(sample.stack, frame);
    }
    rows_.push_back(builder_.AddSample(sample));
    kTreeLimit.Check(builder_.Stacks().Size());
    kRowLimit.Check(builder_.SampleRows());
  }

  const std::string_view bytes_;
  const PprofTables tables_;
  PprofValues values_;
  ProfileBuilder builder_;
  ById<std::string_view> mappings_{"mapping"};
  ById<Frame> functions_{"function"};  // with the line and kind that the name suggests
  ById<std::vector<FrameId>> locations_{"location"};
  NameBytes names_;
  PprofLabels labels_{tables_, names_, builder_};
  std::vector<uint32_t> rows_;  // the builder's index for each sample read
  uint64_t frames_left_;
  std::vector<FrameId> frames_;  // this and the next are of the sample being read
  std::vector<int64_t> numbers_;
};

}  // namespace

bool BeginsAsPprof(std::string_view head) {
  size_t seen = 0;
  try {
    for (ProtoFields fields(head); fields.Next(); fields.Skip()) {
      // profile.proto has 15 fields so far.
      if (seen++ == 0 && fields.Tag() >= 32 && fields.Tag() != ProfileField::kVersion) return false;
    }
  } catch (const protozero::end_of_buffer_exception&) {
    return seen > 0;
  } catch (const protozero::exception&) {
    return false;
  }
  return true;
}

Profile ReadPprof(std::string_view bytes) {
  try {
    return PprofReader(bytes).Read();
  } catch (const protozero::end_of_buffer_exception&) {
    RefusePprof("it is cut short");
  } catch (const protozero::exception&) {
    RefusePprof("it is not valid protobuf");
  }
}

}  // namespace candor
