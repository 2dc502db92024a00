#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "src/formats/jfr/layout.h"
#include "src/formats/read/read_profile.h"
#include "test/formats/profiles.h"
#include "test/jfr/recordings.h"

namespace candor {
namespace {

using testing::Contains;
using testing::HasSubstr;

// Without that type Candor's file is read from its events, like another tool's.
std::string AsForeign(std::string bytes) {
  bytes[bytes.rfind(jfr::kExactType)] = 'x';
  return bytes;
}

TEST(DamagedJfr, GivesTheWholeChunksOfAFileThatIsCutShort) {
  const size_t first = Jfr({Period(0)}).size();
  const std::string bytes = Jfr({Period(0), Period(1)});
  const std::string zipped = Gzip(bytes);
  for (const std::string& cut :
       {bytes.substr(0, first + 1), bytes.substr(0, first + jfr::kHeaderSize),
        bytes.substr(0, bytes.size() - 1), bytes.substr(0, first) + std::string(4096, '\0'),
        zipped.substr(0, zipped.size() - 40)}) {
    const Profile read = ParseProfile(cut, "in");
    EXPECT_EQ(Collapsed(read), Collapsed(Period(0)));
    EXPECT_THAT(Sentences(read.ledger.warnings), Contains(HasSubstr("cut short")));
  }
  for (size_t size = jfr::kMagic.size(); size < first; size += 37) {
    EXPECT_EQ(ErrorOfParsing(bytes.substr(0, size)),
              "in: the JFR data is cut short in its first chunk");
  }
}

TEST(DamagedJfr, IsReadOrRefusedInOneLineWhicheverBytesChange) {
  std::mt19937 random(20261225);
  for (const std::string& whole : {Jfr({Period(0)}), AsForeign(Jfr({Period(0)}))}) {
    for (int i = 0; i < 3000; ++i) {
      std::string bytes = whole;
      for (int left = 1 + i % 3; left > 0; --left) {
        bytes[random() % bytes.size()] = static_cast<char>(random());
      }
      EXPECT_EQ(ErrorOfParsing(bytes).find('\n'), std::string::npos);
    }
  }
}

TEST(DamagedJfr, StillGivesItsEventsWithoutTheExactProfile) {
  const Profile saved = Period(0);
  const Profile read = ParseProfile(AsForeign(Jfr({saved})), "in");
  for (const Event event : {Event::kCpu, Event::kWall, Event::kAlloc, Event::kLock}) {
    const EventLedger& entry = *saved.ledger.Find(event);
    EXPECT_NEAR(read.ledger.Find(event)->sampled_total, entry.sampled_total,
                InfoOf(event).HasSubject() ? 0 : entry.interval / 2);
  }
  EXPECT_EQ(read.timeline.spans, saved.timeline.spans);
}

TEST(DamagedJfr, IsRefusedIfItsTimelineContradictsItsSamples) {
  const auto error = [](void (*damage)(Profile&)) {
    Profile profile = Period(0);
    damage(profile);
    return ErrorOfParsing(Jfr({profile}));
  };
  EXPECT_THAT(error([](Profile& p) { ++p.samples[0].weight; }), HasSubstr("do not add up"));
  EXPECT_THAT(error([](Profile& p) { ++p.samples[0].count; }), HasSubstr("do not add up"));
  EXPECT_THAT(error([](Profile& p) { ++p.samples[0].objects; }), HasSubstr("do not add up"));
  EXPECT_THAT(error([](Profile& p) { p.samples[0].event = Event::kLive; }),
              HasSubstr("live objects have a moment"));
}

TEST(DamagedJfr, IsRefusedIfItsObjectsOrPausesAddUpToOver64Bits) {
  Profile many = Period(0, {Event::kAlloc});
  for (Moment& moment : many.timeline.moments) moment.objects = moment.sample == 0 ? 0x1p59 : 1;
  many.samples[0].objects = 13 * 0x1p59;
  EXPECT_EQ(ErrorOfParsing(Jfr({many})), "no error");
  EXPECT_THAT(ErrorOfParsing(Jfr({many, many})), HasSubstr("64 bits"));

  Profile paused = Period(0);
  for (const int i : {1, 2, 3}) paused.timeline.spans.push_back({i, INT64_MAX / 3});
  EXPECT_THAT(ErrorOfParsing(Jfr({paused})), HasSubstr("64 bits"));
}

TEST(DamagedJfr, SaysWhichVersionItCannotRead) {
  std::string bytes = Jfr({Period(0)});
  // The exact profile begins with its version and then the duration, here a second.
  bytes[bytes.rfind("\x01\x80\x94\xeb\xdc\x03")] = 2;
  EXPECT_EQ(ErrorOfParsing(bytes), "in: this profile has format 2, which needs a newer Candor");
  bytes[5] = 0;
  EXPECT_THAT(ErrorOfParsing(bytes), HasSubstr("JFR of version 0.0"));
}

// A chunk with one constant of type 2, where each type N has two fields of type `inner[N - 2]`.
// Every number but a record's size is below 128, and so one byte.
std::string ChunkOfNestedTypes(const std::vector<char>& inner) {
  enum Word : char { kRoot, kClass, kField, kId, kName, kFirstNumber };
  std::vector<std::string> words = {"root", "class", "field", "id", "name"};
  for (int i = 0; i < 100; ++i) words.push_back(std::to_string(i));
  std::string metadata = {jfr::kMetadataRecord, 0, 0, 0, static_cast<char>(words.size())};
  for (const std::string& word : words) {
    metadata += std::string{3, static_cast<char>(word.size())} + word;
  }
  metadata += {kRoot, 0, static_cast<char>(inner.size())};
  char id = kFirstNumber + 2;
  for (const char type : inner) {
    const std::string field = {kField, 1, kClass, static_cast<char>(kFirstNumber + type), 0};
    metadata += {kClass, 2, kId, id++, kName, kName, static_cast<char>(type == 0 ? 0 : 2)};
    if (type != 0) metadata.append(field).append(field);
  }
  const size_t size = metadata.size() + 2;
  metadata.insert(0, {static_cast<char>(size | 0x80), static_cast<char>(size >> 7)});
  const std::string pools = {10, jfr::kPoolsRecord, 0, 0, 0, 0, 1, 2, 1, 1};

  std::string chunk = Jfr({Profile()}).substr(0, jfr::kHeaderSize) + metadata + pools;
  const auto set_field = [&](size_t at, uint64_t value) {
    for (size_t i = 0; i < 8; ++i) chunk[at + i] = static_cast<char>(value >> (56 - 8 * i));
  };
  set_field(8, chunk.size());
  set_field(24, jfr::kHeaderSize);
  return chunk;
}

TEST(DamagedJfr, IsRefusedIfItsTypesWouldTakeForever) {
  EXPECT_THAT(ErrorOfParsing(ChunkOfNestedTypes({2})), HasSubstr("levels of nesting"));
  std::vector<char> doubling(31);
  std::iota(doubling.begin(), doubling.end() - 1, 3);
  EXPECT_THAT(ErrorOfParsing(ChunkOfNestedTypes(doubling)), HasSubstr("steps of decoding"));
}

TEST(DamagedJfr, IsRefusedBeforeAChunkOverTheLimitIsRead) {
  std::string bytes = Jfr({Period(0)});
  bytes[8] = 1;
  EXPECT_EQ(ErrorOfParsing(bytes), "in: over the limit of 1 GiB in a chunk of JFR");
}

}  // namespace
}  // namespace candor
