#include "src/formats/collapsed.h"

#include <utf8.h>

#include <regex>

#include "src/jvm/names.h"
#include "test/support/property.h"

namespace candor {
namespace {

struct Builder {
  Builder() {
    profile.threads = {{"main", 11}, {"GC Thread#0", 12}};
    profile.ledger.events = {{.event = Event::kCpu, .interval = 10}};
  }

  Builder& Add(const std::vector<std::string>& names, int64_t weight, uint32_t thread = 0,
               int line = 0) {
    StackId stack = StackTree::kEmpty;
    for (const std::string& name : names) {
      profile.frames.push_back(
          {static_cast<uint32_t>(profile.functions.size()), line, FrameKind::kJava});
      profile.functions.push_back({name, "(LA;)V"});
      stack = profile.stacks.Push(stack, profile.frames.size() - 1);
    }
    profile.samples.push_back({Event::kCpu, thread, stack, 1, weight});
    return *this;
  }

  std::string Text(const View& view = {}) const {
    std::string text;
    WriteCollapsed(profile, Event::kCpu, view, [&](std::string_view part) { text += part; });
    return text;
  }

  Profile profile;
};

TEST(Collapsed, ShowsWhatTheViewAsksFor) {
  Builder builder;
  builder.Add({"A.a", "B.b"}, 20, 0, 3).Add({"A.a", "B.b"}, 10, 0, 4).Add({}, 10, 1);
  EXPECT_EQ(builder.Text(), "A.a;B.b 3\n[GC Thread#0] 1\n");
  EXPECT_EQ(builder.Text({.threads = true, .total = true}),
            "[GC Thread#0 tid=12] 10\n[main tid=11];A.a;B.b 30\n");
  EXPECT_EQ(builder.Text({.lines = true}), "A.a:3;B.b:3 2\nA.a:4;B.b:4 1\n[GC Thread#0] 1\n");
  EXPECT_EQ(builder.Text({.signatures = true}), "A.a(LA|)V;B.b(LA|)V 3\n[GC Thread#0] 1\n");
}

TEST(Collapsed, CarriesRemaindersSoThatSmallStacksAddUp) {
  Builder builder;
  for (const char* leaf : {"a", "b", "c", "d", "e"}) builder.Add({"root", leaf}, 4);
  EXPECT_EQ(builder.Text(), "root;b 1\nroot;d 1\n");
}

TEST(Collapsed, EqualsAMapOfTheStacks) {
  ExpectProperty([] {
    Builder builder;
    std::map<std::string, int64_t> expected;
    for (int samples = *rc::gen::inRange(0, 40); samples > 0; --samples) {
      std::vector<std::string> names(*rc::gen::inRange(1, 5));
      std::string stack;
      for (std::string& name : names)
        stack += (name = AnyOf({"a", "a$1", "a.b", "ab", "a b", "é"})) + ";";
      stack.pop_back();
      expected[stack] += samples;
      builder.Add(names, samples);
    }
    std::string text;
    for (const auto& [stack, weight] : expected)
      text += stack + " " + std::to_string(weight) + "\n";
    RC_ASSERT(builder.Text({.total = true}) == text);
  });
}

TEST(CollapsedFrame, CannotBreakTheFormatOrFlamegraphPl) {
  const std::regex dangerous(R"([;\x00-\x1f\x7f]|^[# ]|\s$|\s\d+(\.\d*)?$|^$)");
  ExpectProperty([&] {
    const std::string frame = CollapsedFrame(AnyMixOf(
        {";", "\n", "\r", " ", "12", ".", "#", "\x1b", "\xc3", "\u0085", "\u2028", "😀", "a"}));
    RC_ASSERT(utf8::is_valid(frame) && !std::regex_search(frame, dangerous));
    RC_ASSERT(frame.find("\u0085") == std::string::npos &&
              frame.find("\u2028") == std::string::npos);
    RC_ASSERT(CollapsedFrame(frame) == frame);
  });
}

TEST(CollapsedFrame, LeavesOrdinaryNamesAlone) {
  for (const char* name :
       {"java/util/HashMap.<init>", "byte[]", "Tést.adds 2 numbers", "[main tid=1]"}) {
    EXPECT_EQ(CollapsedFrame(name), name);
  }
  EXPECT_EQ(CollapsedFrame("Spec.returns 42"), "Spec.returns_42");
}

TEST(Names, LoseWhatDiffersBetweenRuns) {
  const std::map<std::string, std::string> expected = {
      {"Ljava/util/Map$Entry;", "java/util/Map$Entry"},
      {"La/Main$1;", "a/Main$1"},
      {"La/Main$$Lambda$12/1831932724;", "a/Main$$Lambda"},
      {"LMain$$Lambda$12/0x0000000840060840;", "Main$$Lambda"},
      {"LMain$$Lambda$12.0x0000000800c01000;", "Main$$Lambda"},
      {"LMain$$Lambda.0x00007f1c0c000a00;", "Main$$Lambda"},
      {"Ljava/lang/invoke/LambdaForm$MH.0x0000000800c00400;", "java/lang/invoke/LambdaForm$MH"},
      {"Ljdk/proxy2/$Proxy15;", "jdk/proxy/$Proxy"},
      {"Lcom/sun/proxy/$Proxy0;", "com/sun/proxy/$Proxy"},
      {"Lsun/reflect/GeneratedMethodAccessor7;", "sun/reflect/GeneratedMethodAccessor"},
      {"La/Net$Proxy2Factory;", "a/Net$Proxy2Factory"},
  };
  for (const auto& [signature, name] : expected) EXPECT_EQ(ClassName(signature), name);
  EXPECT_TRUE(IsHiddenClass("LMain$$Lambda$1/123;"));
  EXPECT_FALSE(IsHiddenClass("La/Main$1;"));
}

TEST(Names, OfTypesReadAsInSource) {
  EXPECT_EQ(TypeName("[B"), "byte[]");
  EXPECT_EQ(TypeName("[[Ljava/lang/String;"), "java.lang.String[][]");
  EXPECT_EQ(TypeName("LB;"), "B");
}

TEST(Names, BecomeUtf8) {
  EXPECT_EQ(FromModifiedUtf8("é\xed\xa0\xbd\xed\xb8\x80\xed\xa0\xbd!\xc0\x80"),
            std::string("é😀\ufffd!") + '\0');
  ExpectProperty(
      [](const std::string& bytes) { RC_ASSERT(utf8::is_valid(FromModifiedUtf8(bytes))); });
}

}  // namespace
}  // namespace candor
