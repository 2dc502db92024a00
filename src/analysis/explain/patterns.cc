#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "src/analysis/explain/diagnoses.h"
#include "src/analysis/explain/phrases.h"
#include "src/formats/numbers.h"

namespace candor {
namespace {

// A way to waste CPU time that shows in the names of the library's frames.
struct CostlyPattern {
  const char* code;
  const char* title;  // {} is the user's method
  const char* doing;
  const char* advice;
  CpuBar bar;
  bool (*matches)(std::string_view name);
  bool covers_callbacks = false;  // the user's code that it calls is part of it
};

constexpr CpuBar kNeverNeeded{0.15, 0.1};
constexpr CpuBar kOftenNeeded{0.25, 0.2};

constexpr auto kCostlyPatterns = std::to_array<CostlyPattern>({
    {"logging", "Logging from {} costs much of the CPU time.", "Logging",
     "Log less on this path: raise the level, or build the message only if it is wanted.",
     kOftenNeeded,
     [](std::string_view name) {
       return Matches(name, {"java/util/logging/", "ch/qos/logback/", "org/slf4j/", "/log4j/",
                             "org/apache/juli/", "org/jboss/logmanager/",
                             "java/lang/System$Logger.", "java/io/PrintStream.print"});
     },
     true},
    {"costly_object", "{} builds a costly object anew for each call.", "Building it",
     "Build it once and keep it, for each thread if it is not thread-safe.", kNeverNeeded,
     [](std::string_view name) {
       return Matches(name, {"/SimpleDateFormat.<init>$",
                             "/DecimalFormat.<init>$",
                             "/MessageFormat.<init>$",
                             "/NumberFormat.getInstance$",
                             "/DateFormat.get$",
                             "/DateTimeFormatter.ofPattern$",
                             "/Calendar.getInstance$",
                             "/Collator.getInstance$",
                             "/SecureRandom.<init>$",
                             "/SecureRandom.getInstance",
                             "/MessageDigest.getInstance$",
                             "/Cipher.getInstance$",
                             "/Mac.getInstance$",
                             "/KeyFactory.getInstance$",
                             "/SSLContext.getInstance$",
                             "/SSLContext.init$",
                             "BuilderFactory.newInstance$",
                             "/SAXParserFactory.newInstance$",
                             "/TransformerFactory.newInstance$",
                             "/XPathFactory.newInstance$",
                             "/XMLInputFactory.new",
                             ".newDocumentBuilder$",
                             ".newSAXParser$",
                             ".newTransformer$",
                             "/JAXBContext.newInstance$",
                             "/ObjectMapper.<init>$",
                             "/Gson.<init>$",
                             "/HttpClientBuilderImpl.build$",
                             "/ServiceLoader$LazyClassPath"});
     }},
    {"regex_compile", "{} compiles a regular expression again and again.", "Compiling patterns",
     "Compile it once, into a static final Pattern. String.matches, replaceAll and split compile "
     "theirs at each call.",
     kNeverNeeded,
     [](std::string_view name) {
       return Matches(name,
                      {"java/util/regex/Pattern.compile$", "java/util/regex/Pattern.<init>$"});
     }},
    {"regex_match",
     "Matching a regular expression in {} costs much of the CPU time.",
     "Matching",
     "Look for nested repeats such as (a+)+, which backtrack; make them possessive, or parse by "
     "hand.",
     {0.5, 0.4},
     [](std::string_view name) {
       return Matches(name, {"java/util/regex/Matcher.match$", "java/util/regex/Matcher.search$"});
     }},
    {"hash_collisions", "The keys that {} looks up have colliding hash codes.",
     "Searching overfull buckets",
     "Give the key's class a hashCode that spreads its values, from all the fields that equals "
     "uses.",
     kNeverNeeded,
     [](std::string_view name) {
       return Matches(name, {"HashMap$TreeNode.", "HashMap$TreeBin."});
     }},
    {"exceptions", "{} uses exceptions for ordinary control flow.",
     "Making and throwing exceptions", "Test for the case first, or return a value for it.",
     kNeverNeeded,
     [](std::string_view name) {
       return Matches(name, {"java/lang/Throwable.<init>$", "java/lang/Throwable.fillInStackTrace$",
                             "::handle_exception", "::exception_handler_for_",
                             "OptoRuntime::rethrow_C", "Runtime1::exception_handler"});
     }},
    {"stack_traces", "{} takes a stack trace again and again.", "Walking its own stack",
     "Take the trace only when it will be shown, or pass what you need as an argument.",
     kNeverNeeded,
     [](std::string_view name) {
       return Matches(name, {"java/lang/Thread.getStackTrace$",
                             "java/lang/Throwable.getStackTrace$", "java/lang/StackWalker."});
     }},
    {"reflection", "{} spends its time on reflection.", "Reflection",
     "Look up each Class, Method and Field once and keep it, or call the code directly.",
     kOftenNeeded,
     [](std::string_view name) {
       return Matches(name,
                      {"java/lang/Class.getDeclared", "java/lang/Class.getMethod",
                       "java/lang/Class.getField", "java/lang/Class.getConstructor",
                       "java/lang/Class.forName$", "java/lang/Class.getAnnotation",
                       "java/lang/reflect/Field.", "java/lang/reflect/Method.setAccessible$",
                       "java/beans/Introspector.", "java/lang/invoke/MethodHandles$Lookup.find"});
     }},
    {"spinning", "{} spins while it waits.", "Polling in a loop",
     "Block instead, as with BlockingQueue.take, a CountDownLatch or a Condition.", kOftenNeeded,
     [](std::string_view name) {
       return Matches(name, {"java/lang/Thread.yield", "java/lang/Thread.onSpinWait$",
                             "SelectorImpl.selectNow$", "/ConcurrentLinkedQueue.poll$",
                             "/ConcurrentLinkedQueue.isEmpty$", "/AtomicBoolean.get$",
                             "/AtomicBoolean.compareAndSet$", "Task.isDone$", "Future.isDone$"});
     }},
});

// By stack: one more than the place of its pattern, or zero. Beneath the user's innermost method
// the outermost pattern counts, so the patterns that logging compiles are logging.
std::vector<uint8_t> PatternsOfStacks(const Case& of) {
  const Profile& profile = of.profile;
  std::vector<uint8_t> by_function;
  by_function.reserve(profile.functions.size());
  for (const Function& function : profile.functions) {
    const auto* const found = std::ranges::find_if(
        kCostlyPatterns,
        [&](const CostlyPattern& pattern) { return pattern.matches(function.name); });
    by_function.push_back(found == kCostlyPatterns.end() ? 0 : found - kCostlyPatterns.begin() + 1);
  }
  std::vector<uint8_t> by_stack(profile.stacks.Size());
  for (StackId stack = 1; stack < by_stack.size(); ++stack) {
    const uint8_t outer = by_stack[profile.stacks.Caller(stack)];
    const bool goes_on = outer != 0 && (of.own.SiteStack(stack) != stack ||
                                        kCostlyPatterns.at(outer - 1).covers_callbacks);
    by_stack[stack] =
        goes_on ? outer : by_function[profile.frames[profile.stacks.Leaf(stack)].function];
  }
  return by_stack;
}

}  // namespace

std::vector<Finding> FindCostlyPatterns(const Case& of) {
  const std::vector<uint8_t> patterns = PatternsOfStacks(of);
  std::vector<Finding> findings;
  for (size_t place = 0; place < kCostlyPatterns.size(); ++place) {
    const CostlyPattern& pattern = kCostlyPatterns.at(place);
    const Spread spread = of.SpreadOf(
        Event::kCpu, [&](const Sample& sample) { return patterns[sample.stack] == place + 1; });
    if (!IsWorthANote(of, spread)) continue;
    const Spot& top = spread.Top();
    findings.push_back(
        At(of, Event::kCpu, top,
           {.code = pattern.code,
            .is_problem = Clears(of, spread, pattern.bar),
            .title = fmt::format(fmt::runtime(pattern.title), Short(top.site.method)),
            .evidence = {fmt::format(
                "{} takes {}. Of that, {} is at {}.", pattern.doing, CpuText(of, spread),
                Percent(top.tally.weight / spread.tally.weight, 0), PlaceAndCall(top.site))},
            .advice = pattern.advice,
            .impact = of.Threads(spread.tally.weight),
            .figures = CpuFigures(of, spread)}));
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return -finding.impact; });
  return findings;
}

// The CPU time that they take is one of the patterns.
std::vector<Finding> FindExceptions(const Case& of) {
  constexpr double kNoteRate = 10'000;
  constexpr double kProblemRate = 30'000;
  const Spread made = of.SpreadOf(Event::kException);
  const Spot& top = made.Top();
  if (of.Rate(top.Surely()) < kNoteRate) return {};
  const double rate = of.Rate(top.tally.weight);
  return {At(of, Event::kException, top,
             {.code = "exceptions",
              .is_problem = of.Rate(top.Surely()) >= kProblemRate,
              .title = Short(top.site.method) + " uses exceptions for ordinary control flow.",
              .evidence = {fmt::format("It makes {}{} exceptions a second, such as {} at {}.",
                                       Count(rate), MarginOf(top.tally), of.SubjectOf(top.heaviest),
                                       PlaceAndCall(top.site))},
              .advice = "Test for the case first, or return a value for it.",
              .figures = {{"exceptions_per_second", rate}}})};
}

}  // namespace candor
