// Warnings' codes, spans' kinds and markers' reasons, through files and edits.

#include <gmock/gmock.h>

#include "src/analysis/edit/edit.h"
#include "src/formats/jfr/write_jfr.h"
#include "src/formats/ledger_json.h"
#include "src/formats/read/read_profile.h"
#include "test/formats/profiles.h"

namespace candor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

constexpr auto kLaterKind = static_cast<SpanKind>(200);

std::vector<Profile> AfterEachFormat(const Profile& profile) {
  std::string jfr;
  JfrWriter().WriteChunk(profile, [&](std::string_view bytes) { jfr += bytes; });
  return {ParseProfile(Pprof(profile, Event::kCpu), "in"), ParseProfile(jfr, "in")};
}

TEST(WarningCodes, OutlastEachFormatWhetherOrNotTheyAreKnown) {
  Profile profile = TimedRecording();
  profile.ledger.warnings.push_back({"of_a_later_release", "words", "cpu", {{"a", -1}, {"b", 2}}});
  for (const Profile& read : AfterEachFormat(profile))
    EXPECT_EQ(read.ledger.warnings, profile.ledger.warnings);
}

TEST(WarningCodes, StandBesideTheSentencesInJsonUnlessThereAreNone) {
  const auto json = [](const Ledger& ledger) {
    std::string text = LedgerJson(ledger);
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
    return text;
  };
  EXPECT_THAT(json({.events = {}, .warnings = {{"dropped", "words", "cpu", {{"samples", 3}}}}}),
              HasSubstr(R"("warnings":["words"],"warning_codes":[)"
                        R"({"code":"dropped","subject":"cpu","numbers":{"samples":3}}])"));
  EXPECT_THAT(json(ReadProfile("test/formats/saved/format1.pb.gz").ledger),
              Not(HasSubstr("warning_codes")));
}

TEST(SpanKinds, OutlastEachFormatAndASlice) {
  Profile profile = TimedRecording();
  const int64_t at_ns = profile.timeline.spans[0].time_ns + 1;
  profile.timeline.spans.insert(profile.timeline.spans.begin() + 1, {at_ns, 500, kLaterKind});
  for (const Profile& read : AfterEachFormat(profile))
    EXPECT_EQ(read.timeline.spans, profile.timeline.spans);
  EXPECT_THAT(Slice(profile, at_ns + 100, INT64_MAX).timeline.SpansOf(kLaterKind),
              ElementsAre(Span{at_ns + 100, 400, kLaterKind}));
}

TEST(Reasons, OfALaterReleaseAreStillCountedInASlice) {
  Profile profile = TimedRecording();
  std::ranges::find(profile.functions, "[truncated]", &Function::name)->name = "[later]";
  profile.ledger.events[0].incomplete = {{"later", 1}, {"no_Java_frames", 2}};
  EXPECT_THAT(Slice(profile, 0, INT64_MAX).ledger.events[0].incomplete,
              ElementsAre(Pair("later", 1), Pair("no_Java_frames", 2)));
}

}  // namespace
}  // namespace candor
