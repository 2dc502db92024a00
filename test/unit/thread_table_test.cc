#include "src/processor/thread_table.h"

#include <gtest/gtest.h>

namespace candor {
namespace {

class ThreadNames : public testing::Test {
 protected:
  ThreadNames() { table_.Note({ThreadNotice::Kind::kStarted, kTid, 0, "main"}); }

  void Rename(int64_t time_ns, const std::string& name) {
    table_.Note({ThreadNotice::Kind::kRenamed, kTid, time_ns, name});
  }
  std::string NameAt(int64_t time_ns) {
    const uint32_t index = table_.IndexOf(kTid, time_ns);
    return table_.Sampled().at(index).name;
  }

  static constexpr pid_t kTid = 7;
  ThreadTable table_;
};

TEST_F(ThreadNames, AreThoseOfTheSamplesTimeAndComeBackAsTheSameThread) {
  Rename(10, "import");
  Rename(20, "main");
  Rename(30, "export");
  table_.ForgetEndedBy(5);
  EXPECT_EQ(NameAt(35), "export");
  EXPECT_EQ(NameAt(15), "import");
  EXPECT_EQ(NameAt(6), "main");
  EXPECT_EQ(table_.IndexOf(kTid, 25), table_.IndexOf(kTid, 6));
  EXPECT_EQ(table_.Sampled().size(), 3);
}

TEST_F(ThreadNames, StayFewIfTheyNeverRepeat) {
  int64_t now_ns = 0;
  const auto sample_as = [&](const std::string& name) {
    Rename(++now_ns, name);
    table_.ForgetEndedBy(now_ns);
    return NameAt(now_ns);
  };
  for (int job = 0; job < 10'000; ++job) sample_as("job-" + std::to_string(job));
  EXPECT_EQ(sample_as("job-3"), "job-3");
  EXPECT_EQ(sample_as("job-9f3e"), "job-*");
  for (size_t length = 1; length < 1000; ++length) sample_as(std::string(length, 'x'));
  EXPECT_EQ(sample_as("new"), "other names");
  EXPECT_LT(table_.Sampled().size(), 400);
}

TEST_F(ThreadNames, CanBePrunedWhileTheirThreadLives) {
  NameAt(1);
  Rename(10, "import");
  NameAt(11);
  table_.ForgetEndedBy(12);
  EXPECT_EQ(table_.Prune({false, false}), (std::vector<uint32_t>{ThreadTable::kUnsampled, 0}));
  Rename(20, "main");
  EXPECT_EQ(NameAt(13), "import");
  EXPECT_EQ(NameAt(21), "main");
}

}  // namespace
}  // namespace candor
