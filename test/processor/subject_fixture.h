#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "src/processor/aggregator.h"

namespace candor {

// A sample without frames, as a ring would hold it.
class Record {
 public:
  explicit Record(const SampleHeader& header) { Append(BytesOf(header)); }

  Record& With(Section tag, std::span<const std::byte> bytes) {
    Append(BytesOf(SectionHeader(tag, bytes.size())));
    Append(bytes);
    return *this;
  }
  Record& About(std::string_view subject) {
    return With(Section::kSubject, std::as_bytes(std::span(subject)));
  }

  std::span<const std::byte> Bytes() const { return bytes_; }

 private:
  void Append(std::span<const std::byte> part) {
    bytes_.insert(bytes_.end(), part.begin(), part.end());
  }

  std::vector<std::byte> bytes_;
};

inline std::map<std::string, int64_t> WeightsByLeaf(const Profile& profile) {
  std::map<std::string, int64_t> weights;
  for (const Sample& sample : profile.samples) {
    const Frame& leaf = profile.frames[profile.stacks.Leaf(sample.stack)];
    weights[profile.functions[leaf.function].name] += sample.weight;
  }
  return weights;
}

class SubjectFixture : public testing::Test {
 protected:
  void Add(Event event, const Record& record) {
    aggregator_.Add(event, SampleView(record.Bytes()));
  }
  Profile Export(const Query& query = {}, std::span<const Survivor> survivors = {}) {
    return aggregator_.Export(query, survivors).profile;
  }

  MethodDirectory methods_;
  ThreadTable threads_;
  StubNames stubs_;
  NativeUnwinder native_;
  const Symbols symbols_{methods_, stubs_, native_};
  std::vector<Labels> labels_{Labels()};
  Aggregator aggregator_{symbols_, threads_, labels_, 0};
};

}  // namespace candor
