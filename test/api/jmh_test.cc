#include "test/api/api_program.h"

namespace candor {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> AsJmh(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"org.openjdk.jmh.profile.AsyncProfiler", Runfile("src/agent/libcandor.so")});
  return arguments;
}

TEST(Jmh, GetsEachOutputWithoutTheWarmUp) {
  ApiProgram program(kUsualJdk, AsJmh({"interval=2000000,cstack=no,dot,event=cpu"}));
  EXPECT_THAT(program.Finish().Out(), HasSubstr("unknown option 'nonsense'"));
  for (const char* const file : {"out.txt", "out.csv", "tree.html", "flame.html"}) {
    EXPECT_THAT(ReadFile(program.folder / file), AllOf(HasSubstr("profile.AsyncProfiler.measured"),
                                                       Not(HasSubstr("AsyncProfiler.warmUp"))))
        << file;
  }
  EXPECT_EQ(program.Read("out.pb").ledger.events.at(0).interval, 2'000'000);
}

TEST(Jmh, GetsAJfrFileOfTheOneEventThatItNames) {
  ApiProgram program(kUsualJdk, AsJmh({"alloc=65536,exclude=*.main", "out.jfr"}));
  const Profile profile = program.Finish().Read("out.jfr");
  ASSERT_EQ(profile.ledger.events.size(), 1);
  EXPECT_EQ(profile.ledger.events[0].event, Event::kAlloc);
  EXPECT_NEAR(profile.ledger.duration_ns, 4e8, 3e8);
  EXPECT_THAT(ReadFile(program.folder / "out.csv"), Not(HasSubstr("measured")));
}

}  // namespace
}  // namespace candor
