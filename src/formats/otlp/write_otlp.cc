#include "src/formats/otlp/write_otlp.h"

#include <algorithm>
#include <array>
#include <map>
#include <protozero/pbf_writer.hpp>
#include <set>

#include "src/formats/otlp/schema.h"
#include "src/formats/pprof/write_pprof.h"
#include "src/formats/safe_text.h"
#include "src/profile/interner.h"

namespace candor {
namespace {

using otlp::kFirst;
using otlp::kSecond;
using Message = protozero::pbf_writer;

template <typename Filler>
std::string Encoded(Filler fill) {
  std::string bytes;
  Message message(bytes);
  fill(message);
  return bytes;
}

// Zeros are left out, so that equal entries have equal bytes.
std::string NumberPair(int64_t first, int64_t second) {
  return Encoded([&](Message& pair) {
    if (first != 0) pair.add_int64(kFirst, first);
    if (second != 0) pair.add_int64(kSecond, second);
  });
}

std::string TextValue(std::string_view text) {
  return Encoded([&](Message& value) { value.add_string(otlp::AnyValue::kText, SafeText(text)); });
}

std::string NumberValue(int64_t number) {
  return Encoded([&](Message& value) { value.add_int64(otlp::AnyValue::kNumber, number); });
}

std::string ResourceOf(const Jvm& jvm) {
  return Encoded([&](Message& resource) {
    const auto add = [&](std::string_view key, bool is_known, const std::string& value) {
      if (!is_known) return;
      Message pair(resource, kFirst);
      pair.add_string(kFirst, key.data(), key.size());
      pair.add_message(kSecond, value);
    };
    const std::string flags = Encoded([&](Message& list) {
      for (const std::string& flag : jvm.flags) list.add_message(kFirst, TextValue(flag));
    });
    add("telemetry.sdk.name", true, TextValue(otlp::kScopeName));
    add(otlp::kServiceName, !jvm.main.empty(), TextValue(jvm.main));
    add(otlp::kHostName, !jvm.host.empty(), TextValue(jvm.host));
    add(otlp::kPid, jvm.pid != 0, NumberValue(jvm.pid));
    add(otlp::kRuntimeVersion, !jvm.version.empty(), TextValue(jvm.version));
    add("jvm.gc.name", !jvm.collector.empty(), TextValue(jvm.collector));
    add("candor.jvm.start_time_unix_nano", jvm.start_ns != 0, NumberValue(jvm.start_ns));
    add("candor.jvm.cpu_limit_millicores", jvm.cpu_limit_millicores != 0,
        NumberValue(jvm.cpu_limit_millicores));
    add("candor.jvm.memory_limit_bytes", jvm.memory_limit_bytes != 0,
        NumberValue(jvm.memory_limit_bytes));
    add("candor.jvm.flags", !flags.empty(),
        Encoded([&](Message& value) { value.add_message(otlp::AnyValue::kArray, flags); }));
  });
}

class OtlpWriter {
 public:
  explicit OtlpWriter(const Profile& profile)
      : profile_(profile), locations_(profile.frames.size()) {
    for (uint32_t table = otlp::Dictionary::kMapping; table <= otlp::Dictionary::kStack; ++table)
      Entry(table, "");
  }

  void Write(const Sink& out) {
    std::map<uint32_t, std::map<Event, std::vector<const Sample*>>> by_jvm;
    for (const Sample& sample : profile_.samples)
      by_jvm[profile_.threads[sample.thread].jvm][sample.event].push_back(&sample);
    if (by_jvm.empty()) by_jvm[profile_.jvms.size() - 1];
    for (auto& [jvm, by_event] : by_jvm) {
      std::string scope = Encoded([](Message& message) {
        Message(message, otlp::ScopeProfiles::kScope)
            .add_string(kFirst, std::string(otlp::kScopeName));
      });
      for (const EventLedger& entry : profile_.ledger.events) {
        const std::string one =
            ProfileOf(entry, by_event[entry.event], jvm == by_jvm.begin()->first);
        Message(scope).add_message(otlp::ScopeProfiles::kProfile, one);
      }
      const std::string resource = ResourceOf(profile_.jvms[jvm]);
      out(Encoded([&](Message& data) {
        Message profiles(data, otlp::Data::kResourceProfiles);
        profiles.add_message(otlp::ResourceProfiles::kResource, resource);
        profiles.add_message(otlp::ResourceProfiles::kScopeProfiles, scope);
      }));
    }
    out(Encoded([&](Message& data) {
      Message dictionary(data, otlp::Data::kDictionary);
      for (const auto& [table, entries] : tables_) {
        for (const std::string& entry : entries.Values()) dictionary.add_bytes(table, entry);
      }
    }));
  }

 private:
  int32_t Entry(uint32_t table, const std::string& bytes) {
    return static_cast<int32_t>(tables_[table].Intern(bytes));
  }
  int32_t String(std::string_view text) { return Entry(otlp::Dictionary::kString, SafeText(text)); }

  int32_t Attribute(std::string_view key, const std::string& value) {
    return Entry(otlp::Dictionary::kAttribute, Encoded([&](Message& pair) {
                   pair.add_int32(kFirst, String(key));
                   pair.add_message(kSecond, value);
                 }));
  }

  int32_t LocationOf(const Function& function, int32_t line, FrameKind kind) {
    const int32_t id =
        Entry(otlp::Dictionary::kFunction,
              NumberPair(String(function.name), String(function.name + function.signature)));
    const bool is_native = kind == FrameKind::kNative || kind == FrameKind::kJvm;
    const std::array attributes = {
        Attribute("profile.frame.type", TextValue(kind == FrameKind::kKernel ? "kernel"
                                                  : is_native                ? "native"
                                                                             : "jvm"))};
    return Entry(otlp::Dictionary::kLocation, Encoded([&](Message& location) {
                   location.add_message(otlp::Location::kLine, NumberPair(id, line));
                   location.add_packed_int32(otlp::Location::kAttributes, attributes.begin(),
                                             attributes.end());
                 }));
  }

  // A sample without frames has its thread's name, as in pprof.
  int32_t StackOf(const Sample& sample) {
    std::vector<int32_t> locations;
    for (StackId at = sample.stack; at != StackTree::kEmpty; at = profile_.stacks.Caller(at)) {
      const Frame& frame = profile_.frames[profile_.stacks.Leaf(at)];
      int32_t& location = locations_[profile_.stacks.Leaf(at)];
      if (location == 0)
        location = LocationOf(profile_.functions[frame.function], frame.line, frame.kind);
      locations.push_back(location);
    }
    if (locations.empty())
      locations = {
          LocationOf({"[" + profile_.threads[sample.thread].name + "]"}, 0, FrameKind::kJvm)};
    return Entry(otlp::Dictionary::kStack, Encoded([&](Message& stack) {
                   stack.add_packed_int32(kFirst, locations.begin(), locations.end());
                 }));
  }

  std::string IdentityOf(const Sample& sample) {
    const Thread& thread = profile_.threads[sample.thread];
    std::vector<int32_t> attributes;
    std::set<std::string> keys = {std::string(otlp::kThreadName), std::string(otlp::kThreadId)};
    if (!thread.name.empty())
      attributes.push_back(Attribute(otlp::kThreadName, TextValue(thread.name)));
    if (thread.tid != 0) attributes.push_back(Attribute(otlp::kThreadId, NumberValue(thread.tid)));
    for (const auto& [key, value] : profile_.labels[sample.labels]) {
      if (keys.insert(SafeText(key)).second) attributes.push_back(Attribute(key, TextValue(value)));
    }
    return Encoded([&](Message& message) {
      message.add_int32(otlp::SampleField::kStack, StackOf(sample));
      message.add_packed_int32(otlp::SampleField::kAttributes, attributes.begin(),
                               attributes.end());
    });
  }

  std::string TypeOf(const EventLedger& entry) {
    const EventInfo& info = InfoOf(entry.event);
    if (!entry.own_type.empty()) return NumberPair(String(entry.own_type), String(entry.own_unit));
    return entry.is_bare ? NumberPair(String("samples"), String("count"))
                         : NumberPair(String(info.pprof_weight), String(NameOf(info.unit)));
  }

  std::string ProfileOf(const EventLedger& entry, const std::vector<const Sample*>& samples,
                        bool has_payload) {
    using Field = otlp::ProfileField;
    std::map<std::string, int64_t> by_identity;
    for (const Sample* const sample : samples) by_identity[IdentityOf(*sample)] += sample->weight;
    const int64_t scale = entry.is_bare ? std::max<int64_t>(entry.interval, 1) : 1;
    return Encoded([&](Message& message) {
      message.add_message(Field::kSampleType, TypeOf(entry));
      for (const auto& [identity, weight] : by_identity) {
        std::string sample = identity;
        const std::array values = {weight / scale + (weight % scale > scale / 2 ? 1 : 0)};
        Message(sample).add_packed_int64(otlp::SampleField::kValues, values.begin(), values.end());
        message.add_message(Field::kSample, sample);
      }
      const Timeline& times = profile_.timeline;
      message.add_fixed64(Field::kTime, times.start_ns);
      message.add_int64(Field::kDuration, profile_.ledger.duration_ns);
      if (!entry.is_bare) {
        message.add_message(Field::kPeriodType, TypeOf(entry));
        message.add_int64(Field::kPeriod, entry.interval);
      }
      if (!has_payload) return;
      std::string payload;
      WritePprof(profile_, entry.event, [&](std::string_view part) { payload += part; });
      message.add_string(Field::kPayloadFormat, "pprof");
      message.add_bytes(Field::kPayload, payload);
    });
  }

  const Profile& profile_;
  std::map<uint32_t, Interner<std::string>> tables_;
  std::vector<int32_t> locations_;  // by frame
};

}  // namespace

void WriteOtlp(const Profile& profile, const Sink& out) { OtlpWriter(profile).Write(out); }

}  // namespace candor
