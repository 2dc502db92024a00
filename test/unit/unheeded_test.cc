#include <gmock/gmock.h>

#include "src/options/options.h"

namespace candor {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Options AtLaunch(const char* text) { return ParseOptions(text, Scope::kLaunch); }

TEST(Interval, WithoutCpuIsThatOfTheEventThatThereIs) {
  for (const char* text : {"event=alloc,interval=1m", "interval=1048576,event=live",
                           "event=alloc+lock,interval=1024kb"}) {
    EXPECT_EQ(AtLaunch(text).IntervalOf(Event::kAlloc), 1 << 20) << text;
    EXPECT_THAT(AtLaunch(text).unheeded, IsEmpty()) << text;
  }
  EXPECT_EQ(std::chrono::nanoseconds(AtLaunch("event=lock,interval=2ms").IntervalOf(Event::kLock)),
            2ms);
  EXPECT_EQ(
      std::chrono::nanoseconds(AtLaunch("event=wall+alloc,interval=2ms").IntervalOf(Event::kWall)),
      2ms);
  EXPECT_EQ(AtLaunch("alloc,interval=1m").MeanInterval(), 1min);
  EXPECT_EQ(AtLaunch("alloc,interval=1m").IntervalOf(Event::kAlloc), 512 << 10);
}

TEST(Unheeded, NamesEachOptionThatCanHaveNoEffect) {
  const std::map<const char*, const char*> cases = {
      {"event=alloc,interval=10ms", "'interval'"},
      {"event=alloc,interval=10", "'interval'"},
      {"event=alloc,alloc=2m,interval=1m", "'interval'"},
      {"event=wall,wall=5ms,interval=1ms", "'interval'"},
      {"event=alloc,intervalMax=20", "'intervalMax'"},
      {"event=alloc,engine=timer", "'engine'"},
      {"event=wall,native=0", "'native'"},
      {"event=lock,walker=tables", "'walker'"},
      {"idle=0", "'idle'"},
      {"start=0,tokenfile=t", "'tokenfile'"},
      {"host=::1", "'host'"},
      {"cutoff=1%,file=a.html", "'cutoff'"}};
  for (const auto& [text, name] : cases)
    EXPECT_THAT(Sentences(AtLaunch(text).unheeded), ElementsAre(HasSubstr(name))) << text;
  EXPECT_THAT(Sentences(ParseOptions("alloc=1m", Scope::kDump).unheeded),
              ElementsAre(HasSubstr("'alloc'")));
}

TEST(Unheeded, KeepsQuietOfWhatHasOrCanStillGetAnEffect) {
  for (const char* text : {"interval=1ms,engine=timer,native=0,wall,idle=0,port=0,host=::1",
                           "start=0,event=alloc,engine=timer", "cutoff=1%,format=a"}) {
    EXPECT_THAT(AtLaunch(text).unheeded, IsEmpty()) << text;
  }
}

}  // namespace
}  // namespace candor
