#include <gmock/gmock.h>

#include <protozero/pbf_writer.hpp>

#include "src/analysis/edit/edit.h"
#include "src/formats/read/read_profile.h"
#include "test/formats/profiles.h"

namespace candor {
namespace {

using protozero::pbf_writer;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using Numbers = std::vector<int64_t>;
using Types = std::vector<std::pair<std::string, std::string>>;

// Written from profile.proto's numbers, apart from Candor's schema. Location 1 is `main.run`, and
// location 2 is `main.leaf` inlined into `main.mid`.
class ForeignFile {
 public:
  ForeignFile(const std::string& type, const std::string& unit)
      : ForeignFile(Types{{type, unit}}) {}
  explicit ForeignFile(const Types& types) {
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

  ForeignFile& Period(const std::string& type, const std::string& unit, int64_t period) {
    return Message(11, {String(type), String(unit)}).Number(12, period);
  }

  ForeignFile& Number(uint32_t tag, int64_t number) {
    top_.add_int64(tag, number);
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

ForeignFile Cpu() { return ForeignFile(Types{{"samples", "count"}, {"cpu", "microseconds"}}); }

TEST(ForeignPprof, GivesTimeInNanosecondsAndUnfoldsInlinedCalls) {
  const Profile profile = Cpu().Sample({2, 1}, {3, 30}).Sample({2, 1}, {1, 10}).Read();
  EXPECT_EQ(Collapsed(profile, {.lines = true, .total = true}),
            "main.run:10;main.mid:20;main.leaf:30 40000\n");
  EXPECT_EQ(Collapsed(profile), "main.run;main.mid;main.leaf 4\n");
  EXPECT_THAT(Sentences(profile.ledger.warnings).at(0), HasSubstr("another tool"));
}

std::map<Event, int64_t> TotalsOf(const Profile& profile) {
  std::map<Event, int64_t> totals;
  for (const EventLedger& entry : profile.ledger.events) {
    EXPECT_FALSE(entry.is_bare);
    totals[entry.event] = 0;
  }
  for (const Sample& sample : profile.samples) totals.at(sample.event) += sample.weight;
  return totals;
}

TEST(ForeignPprof, TakesBothAllocatedAndLiveBytesFromAHeapProfile) {
  ForeignFile heap({{"alloc_objects", "count"},
                    {"alloc_space", "bytes"},
                    {"inuse_objects", "count"},
                    {"inuse_space", "bytes"}});
  const Profile profile = heap.Sample({1}, {4, 4096, 1, 1024}).Read();
  EXPECT_THAT(TotalsOf(profile), ElementsAre(Pair(Event::kAlloc, 4096), Pair(Event::kLive, 1024)));
  EXPECT_EQ(profile.samples.at(0).objects, 4);
  EXPECT_EQ(profile.samples.at(1).objects, 1);
}

TEST(ForeignPprof, KnowsEachEventByItsTypeAndUnit) {
  const auto totals = [](const std::string& type, const std::string& unit) {
    return TotalsOf(ForeignFile(type, unit).Sample({1}, {9}).Read());
  };
  EXPECT_THAT(totals("wall", "microseconds"), ElementsAre(Pair(Event::kWall, 9000)));
  EXPECT_THAT(totals("delay", "nanoseconds"), ElementsAre(Pair(Event::kLock, 9)));
  EXPECT_THAT(totals("cpu-time", "milliseconds"), ElementsAre(Pair(Event::kCpu, 9'000'000)));
  EXPECT_THAT(totals("inuse_space", "kilobytes"), ElementsAre(Pair(Event::kLive, 9216)));
  ForeignFile tlabs(
      Types{{"alloc_in_new_tlab_bytes", "bytes"}, {"alloc_outside_tlab_bytes", "bytes"}});
  EXPECT_THAT(TotalsOf(tlabs.Sample({1}, {5, 6}).Read()), ElementsAre(Pair(Event::kAlloc, 11)));
  ForeignFile counts("samples", "count");
  EXPECT_THAT(TotalsOf(counts.Period("cpu", "nanoseconds", 500).Sample({1}, {3}).Read()),
              ElementsAre(Pair(Event::kCpu, 1500)));
}

TEST(ForeignPprof, LeavesOutEmptyEventsAndSaysWhatElse) {
  ForeignFile file({{"cpu", "nanoseconds"},
                    {"exception", "count"},
                    {"alloc_size", "bytes"},
                    {"lock_time", "nanoseconds"}});
  const Profile profile = file.Sample({1}, {70, 2, 32, 0}).Read();
  EXPECT_THAT(TotalsOf(profile), ElementsAre(Pair(Event::kCpu, 70), Pair(Event::kAlloc, 32)));
  EXPECT_THAT(Sentences(profile.ledger.warnings), testing::Contains(HasSubstr("`exception`")));
}

TEST(ForeignPprof, InventsNoCountAndKeepsThatOnceSaved) {
  ForeignFile file("cpu", "nanoseconds");
  const Profile profile = file.Period("", "nanoseconds", 1).Sample({1}, {3'000'000}).Read();
  const Profile saved = ParseProfile(Pprof(profile, Event::kCpu), "in");
  for (const Profile* read : {&profile, &saved}) {
    EXPECT_FALSE(read->ledger.events.at(0).has_counts);
    EXPECT_EQ(read->ledger.events[0].Taken(), 0);
    EXPECT_EQ(read->samples.at(0).count, 0);
    EXPECT_EQ(read->samples[0].weight, 3'000'000);
  }
}

TEST(ForeignPprof, KeepsTheNameAndUnitOfOtherValues) {
  const Profile profile = ForeignFile("off_cpu", "nanoseconds").Sample({1}, {900}).Read();
  const EventLedger saved = ParseProfile(Pprof(profile, Event::kCpu), "in").ledger.events.at(0);
  EXPECT_TRUE(saved.is_event_unknown);
  EXPECT_EQ(saved.own_type + " " + saved.own_unit, "off_cpu nanoseconds");
  EXPECT_EQ(Collapsed(profile), "main.run 900\n");
  Profile other = ForeignFile("goroutine", "count").Sample({1}, {4}).Read();
  EXPECT_THAT(ErrorOf([&] { Merge(other, profile); }), HasSubstr("different things"));
}

TEST(ForeignPprof, LosesNoStackInCollapsedWhateverThePeriod) {
  for (const int64_t period : {1, 1'000'000'000}) {
    ForeignFile file("cpu", "nanoseconds");
    file.Period("cpu", "nanoseconds", period).Sample({1}, {20'000}).Sample({2, 1}, {60'000});
    EXPECT_EQ(Collapsed(file.Read()), "main.run 20000\nmain.run;main.mid;main.leaf 60000\n");
  }
  EXPECT_EQ(Collapsed(Cpu().Sample({1}, {1, 1}).Sample({2, 1}, {1, 99}).Read()),
            "main.run 1\nmain.run;main.mid;main.leaf 99\n");
}

TEST(ForeignPprof, DoesNotTakeADateForADuration) {
  EXPECT_EQ(Cpu().Number(10, 1'708'078'385'880'000'000).Read().ledger.duration_ns, 0);
  EXPECT_EQ(Cpu().Number(10, 5'000'000'000).Read().ledger.duration_ns, 5'000'000'000);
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
