// OTLP's profiles are pprof's in other tables. So each is rewritten as pprof, whose reader knows
// the types and units of other tools.
#include "src/formats/read/read_otlp.h"

#include <algorithm>
#include <map>
#include <protozero/pbf_writer.hpp>

#include "src/analysis/edit/edit.h"
#include "src/formats/otlp/schema.h"
#include "src/formats/pprof/schema.h"
#include "src/formats/read/pprof_tables.h"
#include "src/formats/read/read_pprof.h"
#include "src/profile/checked.h"

namespace candor {
namespace {

using otlp::kFirst;
using otlp::kSecond;
using Messages = std::vector<std::string_view>;

// Each is merged into all before it.
constexpr ReadLimit kOtlpPartLimit{256, "256 pairs of a resource and a type in OTLP"};

Messages MessagesIn(std::string_view message, uint32_t tag) {
  Messages all;
  for (ProtoFields fields(message); fields.Next();) {
    fields.Tag() == tag ? all.push_back(fields.Bytes()) : fields.Skip();
    kRowLimit.Check(all.size());
  }
  return all;
}

std::string_view MessageIn(std::string_view message, uint32_t tag) {
  const Messages all = MessagesIn(message, tag);
  return all.empty() ? "" : all.back();
}

std::vector<int64_t> NumbersIn(std::string_view message, uint32_t tag) {
  std::vector<int64_t> all;
  for (ProtoFields fields(message); fields.Next();)
    fields.Tag() == tag ? fields.EachNumber([&](int64_t number) { all.push_back(number); })
                        : fields.Skip();
  return all;
}

class OtlpDictionary {
 public:
  explicit OtlpDictionary(std::string_view message) {
    for (uint32_t table = otlp::Dictionary::kMapping; table <= otlp::Dictionary::kStack; ++table)
      tables_[table] = MessagesIn(message, table);
  }

  // Samples can share a large entry, so each use counts toward the limit.
  std::string_view At(uint32_t table, int64_t index) {
    const Messages& entries = tables_.at(table);
    if (index == 0) return "";
    if (index < 0 || index >= std::ssize(entries))
      throw std::runtime_error("the OTLP data is damaged: an index is out of range");
    kPprofLimit.Check(bytes_used_ += entries[index].size());
    return entries[index];
  }

  std::string_view String(int64_t index) { return At(otlp::Dictionary::kString, index); }

  std::string_view TextOf(std::string_view value) {
    const int64_t index = NumberIn(value, otlp::AnyValue::kTextIndex);
    return index != 0 ? String(index) : MessageIn(value, otlp::AnyValue::kText);
  }

 private:
  std::map<uint32_t, Messages> tables_;
  uint64_t bytes_used_ = 0;
};

// Of the profiles of one resource and type.
class PprofOfOtlp {
 public:
  PprofOfOtlp(OtlpDictionary& dictionary, const Messages& profiles) : dictionary_(dictionary) {
    using Field = otlp::ProfileField;
    String("");
    int64_t duration_ns = 0;
    for (const std::string_view profile : profiles) {
      for (const std::string_view sample : MessagesIn(profile, Field::kSample)) AddSample(sample);
      duration_ns =
          CheckedSum(duration_ns, std::max<int64_t>(NumberIn(profile, Field::kDuration), 0));
    }
    AddType(pprof::ProfileField::kSampleType, MessageIn(profiles[0], Field::kSampleType));
    AddType(pprof::ProfileField::kPeriodType, MessageIn(profiles[0], Field::kPeriodType));
    file_.add_int64(pprof::ProfileField::kPeriod, NumberIn(profiles[0], Field::kPeriod));
    file_.add_int64(pprof::ProfileField::kDuration, duration_ns);
    for (const std::string& text : strings_.Values())
      file_.add_bytes(pprof::ProfileField::kString, text);
  }

  const std::string& Bytes() const { return bytes_; }

 private:
  int64_t String(std::string_view text) { return strings_.Intern(std::string(text)); }
  int64_t StringAt(std::string_view message, uint32_t tag) {
    return String(dictionary_.String(NumberIn(message, tag)));
  }

  void AddType(uint32_t tag, std::string_view type) {
    const int64_t name = StringAt(type, kFirst);
    const int64_t unit = StringAt(type, kSecond);
    protozero::pbf_writer message(file_, tag);
    message.add_int64(pprof::ValueTypeField::kType, name);
    message.add_int64(pprof::ValueTypeField::kUnit, unit);
  }

  // This and the next return pprof's id, which cannot be zero.
  int64_t AddFunction(int64_t index) {
    const size_t known = functions_.Size();
    const int64_t id = functions_.Intern(index) + 1;
    if (functions_.Size() == known) return id;
    const std::string_view function = dictionary_.At(otlp::Dictionary::kFunction, index);
    const int64_t name = StringAt(function, kFirst);
    const int64_t system_name = StringAt(function, kSecond);
    protozero::pbf_writer message(file_, pprof::ProfileField::kFunction);
    message.add_int64(pprof::FunctionField::kId, id);
    message.add_int64(pprof::FunctionField::kName, name);
    message.add_int64(pprof::FunctionField::kSystemName, system_name);
    return id;
  }

  int64_t AddLocation(int64_t index) {
    const size_t known = locations_.Size();
    const int64_t id = locations_.Intern(index) + 1;
    if (locations_.Size() == known) return id;
    const std::string_view location = dictionary_.At(otlp::Dictionary::kLocation, index);
    std::vector<std::pair<int64_t, int64_t>> lines;
    for (const std::string_view line : MessagesIn(location, otlp::Location::kLine))
      lines.emplace_back(AddFunction(NumberIn(line, kFirst)), NumberIn(line, kSecond));
    protozero::pbf_writer message(file_, pprof::ProfileField::kLocation);
    message.add_int64(pprof::LocationField::kId, id);
    message.add_int64(pprof::LocationField::kAddress, NumberIn(location, otlp::Location::kAddress));
    for (const auto& [function, number] : lines) {
      protozero::pbf_writer line(message, pprof::LocationField::kLine);
      line.add_int64(pprof::LineField::kFunction, function);
      line.add_int64(pprof::LineField::kLine, number);
    }
    return id;
  }

  // Without values, each of its times counts one.
  static int64_t ValueOf(std::string_view sample) {
    const std::vector<int64_t> values = NumbersIn(sample, otlp::SampleField::kValues);
    int64_t sum = 0;
    for (const int64_t value : values) sum = CheckedSum(sum, value);
    if (!values.empty()) return sum;
    for (protozero::pbf_reader fields(sample.data(), sample.size());
         fields.next(otlp::SampleField::kTimes);) {
      const bool is_packed = fields.wire_type() == protozero::pbf_wire_type::length_delimited;
      sum += is_packed ? static_cast<int64_t>(fields.get_view().size() / sizeof(int64_t)) : 1;
      if (!is_packed) fields.skip();
    }
    return sum;
  }

  void AddSample(std::string_view sample) {
    std::vector<int64_t> locations = NumbersIn(
        dictionary_.At(otlp::Dictionary::kStack, NumberIn(sample, otlp::SampleField::kStack)),
        kFirst);
    for (int64_t& location : locations) location = AddLocation(location);
    protozero::pbf_writer message(file_, pprof::ProfileField::kSample);
    message.add_packed_int64(pprof::SampleField::kLocation, locations.begin(), locations.end());
    message.add_int64(pprof::SampleField::kValue, ValueOf(sample));
    for (const int64_t index : NumbersIn(sample, otlp::SampleField::kAttributes)) {
      const std::string_view attribute = dictionary_.At(otlp::Dictionary::kAttribute, index);
      const std::string_view key = dictionary_.String(NumberIn(attribute, kFirst));
      const std::string_view value = MessageIn(attribute, kSecond);
      protozero::pbf_writer label(message, pprof::SampleField::kLabel);
      label.add_int64(pprof::LabelField::kKey, String(key == otlp::kThreadName ? pprof::kThreadLabel
                                                      : key == otlp::kThreadId ? pprof::kTidLabel
                                                                               : key));
      label.add_int64(pprof::LabelField::kText, String(dictionary_.TextOf(value)));
      label.add_int64(pprof::LabelField::kNumber, NumberIn(value, otlp::AnyValue::kNumber));
    }
    kPprofLimit.Check(bytes_.size());
  }

  OtlpDictionary& dictionary_;
  std::string bytes_;
  protozero::pbf_writer file_{bytes_};
  Interner<std::string> strings_;
  Interner<int64_t> functions_, locations_;
};

Jvm JvmOfResource(std::string_view resource, OtlpDictionary& dictionary) {
  Jvm jvm;
  for (const std::string_view pair : MessagesIn(resource, kFirst)) {
    const std::string_view key = MessageIn(pair, kFirst);
    const std::string_view value = MessageIn(pair, kSecond);
    if (key == otlp::kServiceName) jvm.main = dictionary.TextOf(value);
    if (key == otlp::kHostName) jvm.host = dictionary.TextOf(value);
    if (key == otlp::kRuntimeVersion) jvm.version = dictionary.TextOf(value);
    if (key == otlp::kPid) jvm.pid = std::max<int64_t>(NumberIn(value, otlp::AnyValue::kNumber), 0);
  }
  return jvm;
}

class OtlpReader {
 public:
  OtlpReader(std::string_view bytes, const std::function<Profile(std::string_view)>& read_payload)
      : dictionary_(MessageIn(bytes, otlp::Data::kDictionary)) {
    const Messages resources = MessagesIn(bytes, otlp::Data::kResourceProfiles);
    for (const std::string_view resource : resources) {
      for (const std::string_view profile : ProfilesIn(resource, true)) {
        const std::string_view payload = MessageIn(profile, otlp::ProfileField::kPayload);
        if (!payload.empty()) Add(all_, read_payload(payload));
      }
    }
    // Candor's payloads hold all of its JVMs, unless something on the way has taken them out.
    const bool has_payloads = all_.has_value();
    for (const std::string_view resource : resources) {
      Messages profiles = ProfilesIn(resource, false);
      if (!has_payloads)
        std::ranges::copy(ProfilesIn(resource, true), std::back_inserter(profiles));
      AddResource(MessageIn(resource, otlp::ResourceProfiles::kResource), profiles);
    }
  }

  Profile Finish() && {
    if (!all_) throw std::runtime_error("the OTLP data holds no profile");
    return std::move(*all_);
  }

 private:
  static Messages ProfilesIn(std::string_view resource, bool of_candor) {
    Messages profiles;
    for (const std::string_view scope :
         MessagesIn(resource, otlp::ResourceProfiles::kScopeProfiles)) {
      if ((MessageIn(MessageIn(scope, otlp::ScopeProfiles::kScope), kFirst) == otlp::kScopeName) ==
          of_candor)
        std::ranges::copy(MessagesIn(scope, otlp::ScopeProfiles::kProfile),
                          std::back_inserter(profiles));
    }
    return profiles;
  }

  void Add(std::optional<Profile>& sum, Profile more) {
    kOtlpPartLimit.Check(++parts_);
    sum ? Merge(*sum, more) : void(sum = std::move(more));
  }

  void AddResource(std::string_view resource, const Messages& profiles) {
    std::map<std::string_view, Messages> by_type;
    for (const std::string_view profile : profiles)
      by_type[MessageIn(profile, otlp::ProfileField::kSampleType)].push_back(profile);
    kOtlpPartLimit.Check(by_type.size());
    // Of two types for one event, such as its samples and its time, the one with a unit counts.
    std::map<Event, Profile> by_event;
    for (const auto& [type, alike] : by_type) {
      Profile profile = ReadPprof(PprofOfOtlp(dictionary_, alike).Bytes());
      const Event event = profile.ledger.events.front().event;
      if (!by_event.contains(event) || by_event.at(event).ledger.events.front().is_bare)
        by_event[event] = std::move(profile);
    }
    std::optional<Profile> events;
    for (auto& [event, profile] : by_event) Add(events, std::move(profile));
    if (!events) return;
    if (const Jvm jvm = JvmOfResource(resource, dictionary_); jvm.Identity() != Jvm().Identity()) {
      events->jvms.push_back(jvm);
      for (Thread& thread : events->threads) thread.jvm = 1;
    }
    Add(all_, std::move(*events));
  }

  OtlpDictionary dictionary_;
  std::optional<Profile> all_;
  uint64_t parts_ = 0;
};

}  // namespace

bool IsOtlp(std::string_view bytes) try {
  for (ProtoFields fields(bytes); fields.Next();) {
    if (fields.Tag() > otlp::Data::kDictionary) return false;
    if (fields.Tag() == otlp::Data::kResourceProfiles) {
      fields.Skip();
    } else {
      // A sample of pprof has the same tag, but no such field.
      return !MessagesIn(fields.Bytes(), otlp::Dictionary::kString).empty();
    }
  }
  return false;
} catch (const std::exception&) {
  return false;
}

Profile ReadOtlp(std::string_view bytes,
                 const std::function<Profile(std::string_view)>& read_payload) try {
  return OtlpReader(bytes, read_payload).Finish();
} catch (const protozero::exception&) {
  throw std::runtime_error("the OTLP data is damaged, or of a version before 1.9");
}

}  // namespace candor
