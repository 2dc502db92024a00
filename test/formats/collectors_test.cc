// Models of how Grafana Alloy and Parca read what the agent serves.
#include <gmock/gmock.h>

#include <map>
#include <protozero/pbf_reader.hpp>

#include "src/analysis/edit/profile_builder.h"
#include "src/formats/pprof/write_pprof.h"
#include "src/formats/read/read_profile.h"
#include "test/formats/profiles.h"

namespace candor {
namespace {

using testing::ElementsAre;
using testing::Pair;
using Numbers = std::vector<int64_t>;

// A protobuf message by its field numbers, apart from Candor's schema and reader.
struct AnyMessage {
  explicit AnyMessage(const std::string& bytes) {
    for (protozero::pbf_reader reader(bytes); reader.next();) {
      const uint32_t tag = reader.tag();
      if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        numbers[tag] = reader.get_int64();
      } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
        parts[tag].push_back(reader.get_bytes());
      } else {
        reader.skip();
      }
    }
  }

  Numbers Packed(uint32_t tag) {
    const std::string& bytes = parts[tag].at(0);
    Numbers list;
    for (const char *at = bytes.data(), *end = at + bytes.size(); at != end;)
      list.push_back(static_cast<int64_t>(protozero::decode_varint(&at, end)));
    return list;
  }

  std::map<uint32_t, int64_t> numbers;
  std::map<uint32_t, std::vector<std::string>> parts;
};

struct ScrapedSample {
  std::string site;  // the leaf's caller
  Numbers addresses;
  std::set<std::string> labels;
  Numbers values;
};

std::vector<ScrapedSample> Scrape(const std::string& reply) {
  AnyMessage file(Gunzipped(reply));
  const auto text = [&](int64_t index) { return file.parts[6].at(index); };
  std::vector<ScrapedSample> samples;
  for (const std::string& bytes : file.parts[2]) {
    AnyMessage message(bytes);
    ScrapedSample& sample = samples.emplace_back();
    for (const int64_t id : message.Packed(1)) {
      AnyMessage location(file.parts[4].at(id - 1));
      sample.addresses.push_back(location.numbers[3]);
      AnyMessage function(file.parts[5].at(AnyMessage(location.parts[4].at(0)).numbers[1] - 1));
      if (sample.addresses.size() == 2) sample.site = text(function.numbers[2]);
    }
    for (const std::string& part : message.parts[3]) {
      AnyMessage label(part);
      sample.labels.insert(text(label.numbers[1]) + "=" + text(label.numbers[2]) +
                           std::to_string(label.numbers[3]));
    }
    sample.values = message.Packed(2);
  }
  return samples;
}

// Alloy adds up the samples that have the same addresses and labels, subtracts what they had in the
// reply before, and charges the rest to the first of them. Only the first two values grow.
class AlloyDelta {
 public:
  std::map<std::string, Numbers> BySite(const std::string& reply) {
    const std::vector<ScrapedSample> samples = Scrape(reply);
    std::map<Key, std::pair<std::string, Numbers>> sums;
    for (const ScrapedSample& sample : samples) {
      Numbers& sum = sums.try_emplace({sample.addresses, sample.labels}, sample.site, Numbers(2))
                         .first->second.second;
      for (const size_t i : {0, 1}) sum[i] += sample.values[i];
    }
    std::map<std::string, Numbers> growth;
    for (const auto& [key, sum] : sums) {
      const auto& [site, now] = sum;
      Numbers before = std::exchange(last_[key], now);
      before.resize(2);
      if (before != now) growth[site] = {now[0] - before[0], now[1] - before[1]};
    }
    return growth;
  }

 private:
  using Key = std::pair<Numbers, std::set<std::string>>;
  std::map<Key, Numbers> last_;
};

struct SiteRow {
  std::string method;
  int64_t count;
  int64_t weight;
  double objects = 0;
};

// Frames are numbered as they come, so the order of the rows changes every id.
Profile ProfileOfSites(Event event, int64_t interval, const std::vector<SiteRow>& rows) {
  ProfileBuilder builder;
  for (const SiteRow& row : rows) {
    StackId stack = StackTree::kEmpty;
    for (const std::string& name : {std::string("App.main"), row.method, std::string("Leaf")}) {
      stack = builder.Stacks().Push(
          stack, builder.AddFrame({builder.AddFunction({name}), 0, FrameKind::kJava}));
    }
    builder.AddSample(
        {event, builder.AddThread({"", 0}), stack, row.count, row.weight, row.objects});
  }
  Ledger ledger;
  ledger.events = {{.event = event, .interval = interval}};
  return std::move(builder).Finish(ledger);
}

std::string HeapPprof(const Profile& profile) {
  std::string bytes;
  WriteHeapPprof(profile, Event::kAlloc, [&](std::string_view part) { bytes += part; });
  return bytes;
}

TEST(Alloy, ChargesGrowthToTheSiteThatGrew) {
  for (const Event event : {Event::kAlloc, Event::kLock}) {
    AlloyDelta alloy;
    alloy.BySite(Pprof(ProfileOfSites(event, 100, {{"App.startup", 5, 500, 10}}), event));
    const Profile later =
        ProfileOfSites(event, 100, {{"App.startup", 5, 500, 10}, {"App.steady", 3, 300, 6}});
    EXPECT_THAT(alloy.BySite(Pprof(later, event)),
                ElementsAre(Pair("App.steady", Numbers{6, 300})));
  }
}

TEST(Alloy, SeesNoChangeInASiteWhoseIdsAndNeighboursChanged) {
  const Profile first = ProfileOfSites(Event::kAlloc, 100, {{"App.startup", 5, 500, 10.4}});
  const Profile later = ProfileOfSites(
      Event::kAlloc, 100, {{"App.steady", 3, 300, 6.4}, {"App.startup", 5, 500, 10.4}});
  for (const bool is_heap : {false, true}) {
    AlloyDelta alloy;
    alloy.BySite(is_heap ? HeapPprof(first) : Pprof(first, Event::kAlloc));
    EXPECT_THAT(alloy.BySite(is_heap ? HeapPprof(later) : Pprof(later, Event::kAlloc)),
                ElementsAre(Pair("App.steady", Numbers{6, 300})));
  }
}

TEST(Alloy, FindsAnAddressOfItsOwnOnEveryLocation) {
  Profile profile = ProfileOfSites(Event::kCpu, 100, {{"App.f", 1, 100}});
  const uint32_t function = profile.frames[1].function;
  profile.functions.push_back({"App.f", "(I)V"});
  for (const Frame frame : {Frame{function, 7, FrameKind::kJava},
                            {function, 8, FrameKind::kJava},
                            {function, 7, FrameKind::kC2},
                            {3, 0, FrameKind::kJava}}) {
    profile.frames.push_back(frame);
    profile.samples[0].stack =
        profile.stacks.Push(profile.samples[0].stack, profile.frames.size() - 1);
  }
  profile.samples.push_back({Event::kCpu, 0, StackTree::kEmpty, 1, 100});
  std::set<int64_t> addresses;
  for (const ScrapedSample& sample : Scrape(Pprof(profile, Event::kCpu)))
    addresses.insert(sample.addresses.begin(), sample.addresses.end());
  EXPECT_EQ(addresses.size(), 8U);
  EXPECT_GT(*addresses.begin(), 0);
}

// Parca multiplies `samples` by the period, and ignores the column of time.
TEST(Parca, GetsTheTimeFromCountAndPeriod) {
  constexpr int64_t kMs = 1'000'000;
  for (const Event event : {Event::kCpu, Event::kWall}) {
    // Timers of 1 ms that fire every 4 ms, and in one thread every 10 ms.
    const Profile saved = ProfileOfSites(
        event, kMs,
        {{"App.f", 750, 3000 * kMs}, {"App.g", 250, 1000 * kMs}, {"App.h", 50, 500 * kMs}});
    const std::string reply = Pprof(saved, event);
    const int64_t period = AnyMessage(Gunzipped(reply)).numbers[12];
    const std::vector<ScrapedSample> samples = Scrape(reply);
    ASSERT_EQ(samples.size(), 3U);
    for (const ScrapedSample& sample : samples) {
      EXPECT_LT(std::abs(sample.values[0] * period - sample.values[1]), 5 * kMs) << sample.site;
    }
    EXPECT_EQ(Facts(ParseProfile(reply, "in"), event), Facts(saved, event));
  }
}

}  // namespace
}  // namespace candor
