// Libraries that come and go while samples wait to be unwound.

#include <gmock/gmock.h>
#include <link.h>

#include <atomic>
#include <future>
#include <optional>
#include <thread>

#include "test/native/plugin_loader.h"

namespace candor {
namespace {

using testing::ElementsAre;

class Libraries : public testing::Test {
 protected:
  Libraries() { unwinder_.Refresh(); }

  void Load(const std::string& variant) { plugin_.emplace(folder_ / variant, variant); }

  void ExpectUncertain(const Snapshot& snapshot) {
    const Trace trace = TraceOf(unwinder_, snapshot);
    EXPECT_THAT(trace.libraries, ElementsAre("native_test"));
    EXPECT_EQ(trace.end.why, Why::kNoUnwindInfo);
  }

  Folder folder_;
  NativeUnwinder unwinder_;
  std::optional<Plugin> plugin_;
};

TEST_F(Libraries, OneThatWasJustLoadedIsUnwound) {
  Load("red.so");
  const Trace trace = TraceOf(unwinder_, plugin_->Sample());
  EXPECT_THAT(trace.In("red.so"), ElementsAre("Red", "Exported"));
  EXPECT_EQ(trace.end.why, Why::kOutermost);
}

TEST_F(Libraries, FramesKeepTheirNamesWhenAnotherTakesTheAddress) {
  Load("red.so");
  const void* address = plugin_->Address();
  const Snapshot red = plugin_->Sample();
  const Trace before = TraceOf(unwinder_, red);
  plugin_.reset();
  unwinder_.Refresh();
  Load("tan.so");
  ASSERT_EQ(plugin_->Address(), address);

  EXPECT_THAT(TraceOf(unwinder_, plugin_->Sample()).In("tan.so"), ElementsAre("Tan", "Exported"));
  const Trace after = TraceOf(unwinder_, red);
  EXPECT_EQ(after.frames, before.frames);
  EXPECT_THAT(after.In("red.so"), ElementsAre("Red", "Exported"));
}

TEST_F(Libraries, OneThatWentBeforeItsFirstSampleWasUnwoundEndsTheStack) {
  Load("red.so");
  unwinder_.Refresh();
  const Snapshot red = plugin_->Sample();
  plugin_.reset();
  const Trace trace = TraceOf(unwinder_, red);
  EXPECT_THAT(trace.In("red.so"), ElementsAre("Red"));
  EXPECT_EQ(trace.end.why, Why::kNoUnwindInfo);
}

TEST_F(Libraries, TwoAtOneAddressBetweenRefreshesAreUncertain) {
  Load("red.so");
  unwinder_.Refresh();
  const Snapshot red = plugin_->Sample();
  Load("tan.so");
  const Snapshot tan = plugin_->Sample();
  ExpectUncertain(red);
  ExpectUncertain(tan);
  EXPECT_THAT(TraceOf(unwinder_, plugin_->Sample()).In("tan.so"), ElementsAre("Tan", "Exported"));
}

TEST_F(Libraries, OneThatCameAndWentUnseenIsNotTakenForItsSuccessor) {
  Load("red.so");
  const Snapshot red = plugin_->Sample();
  Load("tan.so");
  ExpectUncertain(red);
}

TEST_F(Libraries, OneThatCameAndWentUnseenIsNotTakenForOneThatSeemsToHaveStayed) {
  Load("red.so");
  unwinder_.Refresh();
  Load("tan.so");
  const Snapshot tan = plugin_->Sample();
  Load("red.so");
  ExpectUncertain(tan);
}

TEST_F(Libraries, OneThatStaysKeepsItsNamesWhileOthersComeAndGo) {
  Load("red.so");
  unwinder_.Refresh();
  const Snapshot red = plugin_->Sample();
  for (int i = 0; i < 5; ++i) const Plugin passing(folder_ / "tan.so", "tan.so");
  EXPECT_THAT(TraceOf(unwinder_, red).In("red.so"), ElementsAre("Red", "Exported"));
}

TEST_F(Libraries, OneThatCameBeforeOthersCameAndWentIsUnwound) {
  Load("red.so");
  const Snapshot red = plugin_->Sample();
  for (int i = 0; i < 5; ++i) const Plugin passing(folder_ / "tan.so", "tan.so");
  EXPECT_THAT(TraceOf(unwinder_, red).In("red.so"), ElementsAre("Red", "Exported"));
}

TEST_F(Libraries, OneThatIsLinkedForAnAddressOfItsOwnIsUnwound) {
  Load("red_placed.so");
  EXPECT_THAT(TraceOf(unwinder_, plugin_->Sample()).In("red_placed.so"),
              ElementsAre("Red", "Exported"));
}

TEST_F(Libraries, AreUnwoundAndNamedWhileAnotherThreadHoldsTheLoadersLock) {
  Load("red.so");
  const Snapshot red = plugin_->Sample();
  std::future<Trace> trace;
  auto while_locked = [&] {
    trace = std::async(std::launch::async, [&] { return TraceOf(unwinder_, red); });
    EXPECT_EQ(trace.wait_for(std::chrono::seconds(20)), std::future_status::ready);
  };
  dl_iterate_phdr(
      [](dl_phdr_info*, size_t, void* action) {
        (*static_cast<decltype(while_locked)*>(action))();
        return 1;
      },
      &while_locked);
  EXPECT_THAT(trace.get().In("red.so"), ElementsAre("Red", "Exported"));
}

TEST_F(Libraries, ReloadingTakesNoMoreMemory) {
  const auto cycle = [&] {
    for (int i = 0; i < 300; ++i) {
      Load(i % 2 ? "red.so" : "tan.so");
      unwinder_.Refresh();
    }
    return unwinder_.MemorySize();
  };
  const size_t size = cycle();
  EXPECT_LT(cycle(), size + 1024);
}

TEST_F(Libraries, AreNeverMisnamedWhileAnotherThreadSwapsThem) {
  struct Sample {
    Snapshot snapshot;
    std::string absent;
  };
  std::vector<Sample> samples(300);
  std::atomic<size_t> taken = 0;
  std::thread swapper([&] {
    for (size_t i = 0; i < samples.size(); ++i) {
      Load(i % 2 ? "red.so" : "tan.so");
      samples[i] = {plugin_->Sample(), i % 2 ? "tan.so" : "red.so"};
      taken = i + 1;
    }
  });
  for (size_t i = 0; i < samples.size(); ++i) {
    while (taken <= i) unwinder_.Refresh();
    EXPECT_THAT(TraceOf(unwinder_, samples[i].snapshot).In(samples[i].absent), ElementsAre());
  }
  swapper.join();
}

}  // namespace
}  // namespace candor
