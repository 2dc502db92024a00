#include <gmock/gmock.h>

#include "src/options/options.h"

namespace candor {
namespace {

TracePattern PatternOf(const std::string& text) {
  return ParseOptions("trace=" + text, Scope::kLaunch).traces.at(0);
}

TEST(TracePattern, IsTheSameHoweverItIsSpelled) {
  for (const char* text :
       {"a/b/Cart.add", "a.b.Cart::add", "a.b.Cart#add", "'a.b.Cart.add'", " a.b.Cart.add : 10ms"})
    EXPECT_EQ(PatternOf(text), PatternOf("a.b.Cart.add")) << text;
  EXPECT_EQ(PatternOf("a.Cart::add:0").threshold_ns, 0);
}

TEST(TracePattern, MatchesByStarsAndSignature) {
  const auto matches = [](const char* text) {
    const TracePattern pattern = PatternOf(text);
    return pattern.MayMatchIn("a.b.Cart") &&
           pattern.Matches("a.b.Cart", "add", "([Ljava/lang/String;)V");
  };
  for (const char* text : {"*", "*.add", "a.*", "a.b.Cart.*", "a.b.Cart.a*d", "*Cart*",
                           "a.b.Cart.add([Ljava.lang.String;)", "a.b.Cart.add(*)V"})
    EXPECT_TRUE(matches(text)) << text;
  for (const char* text : {"Cart.add", "a.b.Car.*", "a.b.Cart.ad", "a.b.Cart.add*d",
                           "a.b.Cart.add()", "a.b.Cart.add(*)I"})
    EXPECT_FALSE(matches(text)) << text;
}

TEST(TracePattern, IsRefusedWithoutAMethodOrWithABadThreshold) {
  for (const char* text : {"Cart", "a.Cart.", "void a.Cart.add", "a.Cart.add:soon", ":5ms"})
    EXPECT_THROW(PatternOf(text), std::invalid_argument) << text;
}

}  // namespace
}  // namespace candor
