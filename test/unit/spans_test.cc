#include <gmock/gmock.h>

#include "src/processor/journal.h"

namespace candor {
namespace {

using testing::ElementsAre;

constexpr auto kOtherKind = static_cast<SpanKind>(200);

TEST(JournalSpans, AreInTheOrderOfTheirStartsThoughReportedAtTheirEnds) {
  Journal journal(Journal::kExact);
  journal.Add(Span{20, 5});
  journal.Add(Span{10, 30, kOtherKind});
  EXPECT_THAT(journal.Spans(), ElementsAre(Span{10, 30, kOtherKind}, Span{20, 5}));
}

TEST(JournalSpans, OfACommonKindDoNotCrowdOutAShortPause) {
  Journal journal(Journal::kExact);
  journal.Add(Span{0, 1});
  constexpr int64_t kMany = Journal::kMostSpans;
  for (int64_t i = 1; i <= kMany; ++i) journal.Add(Span{i, 100 + i, kOtherKind});
  ASSERT_EQ(journal.Spans().size(), 1 + kMany / 2);
  EXPECT_EQ(journal.Spans()[0], (Span{0, 1}));
  EXPECT_EQ(journal.Spans()[1].duration_ns, 101 + kMany / 2);
  EXPECT_THAT(journal.ThinnedKinds(), ElementsAre(kOtherKind));
}

}  // namespace
}  // namespace candor
