#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/formats/otlp/write_otlp.h"
#include "src/formats/read/read_profile.h"
#include "src/formats/text/call_tree.h"
#include "test/formats/any_profile.h"
#include "test/formats/profiles.h"
#include "test/support/property.h"

namespace candor {
namespace {

std::string Otlp(const Profile& profile) {
  std::string bytes;
  WriteOtlp(profile, [&](std::string_view part) { bytes += part; });
  return bytes;
}

// Under another scope's name, only the standard tables are read.
std::string AsAnotherTools(std::string bytes) {
  for (size_t at = 0; (at = bytes.find("\6candor", at)) != std::string::npos;)
    bytes.replace(at + 1, 6, "others");
  return bytes;
}

TEST(Otlp, GivesBackAllThatWasSaved) {
  ExpectProperty([] {
    const Profile saved = AnyTimedProfile();
    const Profile read = ParseProfile(Otlp(saved), "in");
    for (const EventLedger& entry : saved.ledger.events)
      RC_ASSERT(Facts(read, entry.event) == Facts(saved, entry.event));
  });
}

TEST(Otlp, ItsStandardTablesHoldTheStacksThreadsAndJvm) {
  Profile saved =
      ParseProfile("[main tid=7];a/B.run;a/B.work:12 3\n[pool tid=8];a/B.run 2\n", "in");
  saved.ledger.events = {{.interval = 1000}};
  saved.jvms.push_back({.host = "web-1", .pid = 42, .main = "shop.jar"});
  for (Thread& thread : saved.threads) thread.jvm = 1;
  const Profile read = ParseProfile(AsAnotherTools(Otlp(saved)), "in");
  const View all{.threads = true, .lines = true, .total = true};
  EXPECT_EQ(Collapsed(read, all), Collapsed(saved, all));
  EXPECT_EQ(read.jvms.back(), saved.jvms.back());
  EXPECT_EQ(read.ledger.events.at(0).engine, "imported");
}

TEST(Otlp, AnswersDamageWithAUsableProfileOrOneLine) {
  const std::string whole = AsAnotherTools(Otlp(Recording()));
  for (size_t at = 0; at < whole.size(); ++at) {
    for (const char byte : {'\0', '\x7f', '\xff'}) {
      std::string bytes = whole;
      bytes[at] = byte;
      ASSERT_EQ(ErrorOf([&] { Collapsed(ParseProfile(bytes, "in")); }).find('\n'),
                std::string::npos);
    }
  }
}

TEST(CallTree, HasTheHeaviestCalleeFirstAndNamesAsAsked) {
  std::string text;
  WriteCallTree(ParseProfile("a/B.run;a/B.small 1\na/B.run;a/B.large 2\na/B.run 1\n", "in"),
                {.drops_packages = true}, [&](std::string_view part) { text += part; });
  EXPECT_THAT(text,
              testing::EndsWith(
                  "100.0%   25.0%  B.run\n 50.0%   50.0%   B.large\n 25.0%   25.0%   B.small\n"));
}

}  // namespace
}  // namespace candor
