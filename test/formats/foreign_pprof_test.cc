#include <gmock/gmock.h>

#include <protozero/pbf_writer.hpp>

#include "src/formats/read/read_profile.h"
#include "test/formats/profiles.h"

namespace candor {
namespace {

using protozero::pbf_writer;
using testing::HasSubstr;
using Numbers = std::vector<int64_t>;

// Written from profile.proto's numbers, apart from Candor's schema. Location 1 is `main.run`, and
// location 2 is `main.leaf` inlined into `main.mid`.
class ForeignFile {
 public:
  explicit ForeignFile(const std::vector<std::pair<std::string, std::string>>& types) {
    for (const auto& [name, unit] : types) Message(1, {String(name), String(unit)});
    int64_t id = 0;
    for (const char* name : {"main.run", "main.mid", "main.leaf"}) Message(5, {++id, String(name)});
    Location(1, {1}).Location(2, {3, 2});
  }

  ForeignFile& Location(int64_t id, const Numbers& functions) {
    pbf_writer location(top_, 4);
    location.add_int64(1, id);
    for (const int64_t function : functions) {
      pbf_writer line(location, 4);
      line.add_int64(1, function);
      line.add_int64(2, function * 10);
    }
    return *this;
  }

  ForeignFile& Sample(const Numbers& locations, const Numbers& values) {
    pbf_writer sample(top_, 2);
    for (const int64_t id : locations) sample.add_int64(1, id);
    sample.add_packed_int64(2, values.begin(), values.end());
    return *this;
  }

  ForeignFile& Message(uint32_t tag, const Numbers& fields) {
    pbf_writer message(top_, tag);
    for (uint32_t i = 0; i < fields.size(); ++i) message.add_int64(i + 1, fields[i]);
    return *this;
  }

  std::string Bytes() const {
    std::string bytes = bytes_;
    for (const std::string& text : strings_) pbf_writer(bytes).add_string(6, text);
    return bytes;
  }

  Profile Read() const { return ParseProfile(Bytes(), "in"); }
  std::string Error() const { return ErrorOfParsing(Bytes()); }

 private:
  int64_t String(const std::string& text) {
    strings_.push_back(text);
    return std::ssize(strings_) - 1;
  }

  std::vector<std::string> strings_ = {""};
  std::string bytes_;
  pbf_writer top_{bytes_};
};

ForeignFile Cpu() { return ForeignFile({{"samples", "count"}, {"cpu", "microseconds"}}); }

TEST(ForeignPprof, GivesTimeInNanosecondsAndUnfoldsInlinedCalls) {
  const Profile profile = Cpu().Sample({2, 1}, {3, 30}).Sample({2, 1}, {1, 10}).Read();
  EXPECT_EQ(Collapsed(profile, {.lines = true, .total = true}),
            "main.run:10;main.mid:20;main.leaf:30 40000\n");
  EXPECT_EQ(Collapsed(profile), "main.run;main.mid;main.leaf 4\n");
  EXPECT_THAT(profile.ledger.warnings.at(0), HasSubstr("another tool"));
}

TEST(ForeignPprof, TakesAllocatedBytesFromAHeapProfile) {
  ForeignFile heap(
      {{"alloc_objects", "count"}, {"alloc_space", "bytes"}, {"inuse_space", "bytes"}});
  const Profile profile = heap.Sample({1}, {4, 4096, 7}).Read();
  EXPECT_EQ(profile.samples.at(0).event, Event::kAlloc);
  EXPECT_EQ(profile.samples[0].weight, 4096);
  EXPECT_EQ(profile.samples[0].objects, 4);
}

TEST(ForeignPprof, DoesNotPassOtherTimeOffAsCpuTime) {
  ForeignFile locks({{"contentions", "count"}, {"delay", "nanoseconds"}});
  const Profile profile = locks.Sample({1}, {1, 900}).Read();
  EXPECT_TRUE(profile.ledger.events.at(0).is_bare);
  EXPECT_THAT(profile.ledger.warnings.at(0), HasSubstr("`delay` in `nanoseconds`"));
  EXPECT_EQ(Collapsed(profile), "main.run 900\n");
}

TEST(ForeignPprof, KeepsALocationWithoutAName) {
  EXPECT_EQ(Collapsed(Cpu().Location(9, {}).Sample({9, 1}, {1, 1}).Read()),
            "main.run;[unknown] 1\n");
}

TEST(ForeignPprof, NamesWhatIsWrong) {
  EXPECT_THAT(Cpu().Sample({5}, {1, 1}).Error(), HasSubstr("there is no location 5"));
  EXPECT_THAT(Cpu().Location(3, {-1}).Error(), HasSubstr("there is no function -1"));
  EXPECT_THAT(Cpu().Location(1, {1}).Error(), HasSubstr("location 1 comes twice"));
  EXPECT_THAT(Cpu().Message(5, {4, 99}).Error(), HasSubstr("there is no string 99"));
  EXPECT_THAT(Cpu().Sample({1}, {1}).Error(), HasSubstr("lacks a value"));
  EXPECT_THAT(Cpu().Sample({1}, {1, 1, 1}).Error(), HasSubstr("too many values"));
  EXPECT_THAT(Cpu().Sample({1}, {1, -1}).Error(), HasSubstr("negative"));
  EXPECT_THAT(Cpu().Sample({1}, {1, INT64_MAX}).Error(), HasSubstr("64 bits"));
  EXPECT_THAT(Cpu().Sample({1}, {INT64_MAX, 1}).Sample({2}, {1, 1}).Error(), HasSubstr("64 bits"));
  EXPECT_THAT(Cpu().Sample(Numbers(50'001, 2), {1, 1}).Error(), HasSubstr("100,000 frames"));
}

}  // namespace
}  // namespace candor
