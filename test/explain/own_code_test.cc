#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/analysis/methods/user_code.h"
#include "src/formats/text/report.h"
#include "test/explain/made_up_recording.h"

namespace candor {
namespace {

std::string SiteIn(const std::string& stack, const std::set<std::string>& own_packages = {},
                   const std::vector<std::string>& prefixes = {}) {
  MadeUpRecording made;
  made.jvm.own_packages = own_packages;
  const Profile profile = made.Cpu(stack, 1).Finish();
  return OwnCode(profile, prefixes).SiteOf(profile.samples[0].stack).method;
}

TEST(OwnCode, IsTheInnermostOfWhatIsMostSurelyTheUsers) {
  const std::string stack =
      "org/apache/catalina/Valve.invoke;com/shop/Cart.add;net/rare/Tool.use;com/google/common/"
      "Lists.of;java/util/List.of";
  EXPECT_EQ(SiteIn(stack), "net/rare/Tool.use");
  EXPECT_EQ(SiteIn(stack, {"com/shop"}), "com/shop/Cart.add");
  EXPECT_EQ(SiteIn(stack, {"com/shop"}, {"org.apache"}), "org/apache/catalina/Valve.invoke");
  EXPECT_EQ(SiteIn("java/lang/Thread.run;org/h2/Parser.read;java/lang/String.trim"),
            "org/h2/Parser.read");
  EXPECT_EQ(SiteIn("App.run;App$$Lambda.apply;java/lang/String.trim"), "App.run");
  EXPECT_EQ(SiteIn("thread_native_entry"), "");
}

TEST(OwnCode, ARootPackageIsOneProjects) {
  EXPECT_EQ(RootPackageOf("com/shop/cart/Cart.add"), "com/shop");
  EXPECT_EQ(RootPackageOf("org/apache/kafka/log/Log.add"), "org/apache/kafka");
  EXPECT_EQ(RootPackageOf("shop/Cart.add"), "shop");
  EXPECT_EQ(RootPackageOf("Cart.add"), kUnnamedPackage);
}

TEST(OwnCode, AReportChargesLibrariesToItUnlessTold) {
  const Profile profile =
      MadeUpRecording().Cpu("App.run;App.find;java/util/HashMap.get", 1).Finish();
  const auto first_row = [&](bool keeps_libraries) {
    std::string text;
    WriteReport(profile, Event::kCpu, {.keeps_libraries = keeps_libraries},
                [&](std::string_view part) { text += part; });
    text.erase(0, text.find("method\n") + 7);
    return text.substr(0, text.find('\n'));
  };
  EXPECT_THAT(first_row(false), testing::EndsWith(" App.find"));
  EXPECT_THAT(first_row(true), testing::EndsWith(" java/util/HashMap.get"));
}

}  // namespace
}  // namespace candor
