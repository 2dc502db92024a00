// Runs both walkers on each signal, and counts how often they agree.

#include <algorithm>
#include <array>
#include <cstdio>

#include "src/jvm/method_names.h"
#include "src/walker/tables.h"
#include "test/walker/call_judge.h"
#include "test/walker/test_agent.h"

namespace candor {
namespace {

using RawFrames = std::span<RawFrame>;

// Where the signal landed.
enum Place : uint8_t {
  kCompiledBody,
  kCompiledEdge,
  kInterpreter,
  kStub,
  kNative,
  kNativeUnderStub
};
constexpr std::array kPlaceNames = {"compiled_body", "compiled_edge", "interpreter",
                                    "stub",          "native",        "native_under_stub"};

// The first frames at which the two differ, for whoever has to find out why.
struct Difference {
  size_t index, tables_size, asgct_size;
  std::array<RawFrame, 3> tables, asgct;
  Place place;
};

int signals, tables_whole, asgct_ended_early;
std::array<int, kPlaceNames.size()> both_whole, same;
std::array<Difference, 40> differences;
size_t difference_count;
CallJudge tables_judge, asgct_judge;

bool SameMethod(const RawFrame& a, const RawFrame& b) { return a.method == b.method; }
bool SamePlace(const RawFrame& a, const RawFrame& b) {
  return std::max(a.bci, 0) == std::max(b.bci, 0);
}

Place PlaceOf(const Walkers& walkers, const ucontext_t& context, bool has_stub) {
  const uintptr_t pc = arch::Registers(&context).Top().pc;
  if (!walkers.layout.code_cache.Contains(pc)) return has_stub ? kNativeUnderStub : kNative;
  if (walkers.layout.interpreter.Contains(pc)) return kInterpreter;
  if (has_stub) return kStub;
  return IsInCompiledBody(walkers.layout, walkers.jni, &context) ? kCompiledBody : kCompiledEdge;
}

void NoteDifference(RawFrames tables, RawFrames asgct, Place place) {
  if (difference_count == differences.size() || both_whole.at(place) - same.at(place) > 6) return;
  Difference difference{};
  difference.place = place;
  difference.index = std::ranges::mismatch(tables, asgct, SameMethod).in1 - tables.begin();
  if (difference.index == tables.size()) {
    difference.index = std::ranges::mismatch(tables, asgct, SamePlace).in1 - tables.begin();
  }
  difference.tables_size = tables.size();
  difference.asgct_size = asgct.size();
  const auto excerpt = [&](RawFrames from, std::array<RawFrame, 3>& to) {
    std::copy_n(from.subspan(difference.index).begin(),
                std::min(to.size(), from.size() - difference.index), to.begin());
  };
  excerpt(tables, difference.tables);
  excerpt(asgct, difference.asgct);
  differences.at(difference_count++) = difference;
}

}  // namespace

void OnSignal(const Walkers& walkers, ucontext_t& context) {
  static std::array<RawFrame, 2049> first, second;
  const Walk by_tables = walkers.Tables(context, first);
  if (by_tables.outcome == Outcome::kNoJavaFrames) return;
  ++signals;
  if (by_tables.outcome != Outcome::kWhole) return;
  ++tables_whole;
  RawFrames tables(first.data(), by_tables.frame_count);
  while (!tables.empty() && tables.front().kind == RawKind::kStub) tables = tables.subspan(1);
  tables_judge.Add(tables);
  if (!arch::kIsAsgctSafeAnywhere && !IsInCompiledBody(walkers.layout, walkers.jni, &context))
    return;
  const Walk by_asgct = walkers.Asgct(context, second);
  if (by_asgct.outcome != Outcome::kWhole || tables.empty()) return;
  const RawFrames asgct(second.data(), by_asgct.frame_count);
  // It does not say so, but it has failed.
  if (!SameMethod(tables.back(), asgct.back())) {
    ++asgct_ended_early;
    return;
  }
  asgct_judge.Add(asgct);
  const Place place = PlaceOf(walkers, context, tables.size() != by_tables.frame_count);
  ++both_whole.at(place);
  // In the interpreter it has the innermost method's last call, not its present place.
  if (std::ranges::equal(tables, asgct, SameMethod) &&
      std::ranges::equal(tables.subspan(1), asgct.subspan(1), SamePlace) &&
      (place != kCompiledBody || SamePlace(tables.front(), asgct.front()))) {
    ++same.at(place);
  } else {
    NoteDifference(tables, asgct, place);
  }
}

void Report(jvmtiEnv* jvmti, JNIEnv* jni) {
  std::printf("truth signals %d\ntruth tables_whole %d\ntruth asgct_ended_early %d\n", signals,
              tables_whole, asgct_ended_early);
  for (size_t place = 0; place < kPlaceNames.size(); ++place) {
    std::printf("truth both.%s %d\ntruth same.%s %d\n", kPlaceNames.at(place), both_whole.at(place),
                kPlaceNames.at(place), same.at(place));
  }
  tables_judge.Report("tables", jvmti, jni);
  asgct_judge.Report("asgct", jvmti, jni);
  const auto print = [&](const char* walker, size_t size, std::span<const RawFrame> frames) {
    std::printf("  %s, %zu frames:", walker, size);
    for (const RawFrame& frame : frames) {
      if (!NameFeed::IsId(frame.method)) continue;
      const auto names = DescribeMethod(jvmti, jni, reinterpret_cast<jmethodID>(frame.method));
      std::printf(" %s@%d/%d", names ? names->name.c_str() : "?", frame.bci,
                  static_cast<int>(frame.kind));
    }
    std::puts("");
  };
  for (const Difference& difference : std::span(differences).first(difference_count)) {
    std::printf("in %s they differ at frame %zu\n", kPlaceNames.at(difference.place),
                difference.index);
    print("tables", difference.tables_size, difference.tables);
    print("asgct", difference.asgct_size, difference.asgct);
  }
  std::fflush(stdout);
}

}  // namespace candor
