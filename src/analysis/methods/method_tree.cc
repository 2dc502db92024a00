#include "src/analysis/methods/method_tree.h"

#include <algorithm>
#include <utility>

#include "src/analysis/methods/names.h"
#include "src/analysis/methods/user_code.h"
#include "src/profile/markers.h"

namespace candor {
namespace {

// The stacks and frames that one event's samples pass through, which are often few of a profile's.
struct Reach {
  Reach(const Profile& profile, Event event)
      : stacks(profile.stacks.Size()), frames(profile.frames.size()) {
    for (const Sample& sample : profile.samples) {
      if (sample.event != event) continue;
      for (StackId stack = sample.stack; stack != StackTree::kEmpty && !stacks[stack];
           stack = profile.stacks.Caller(stack)) {
        stacks[stack] = true;
        frames[profile.stacks.Leaf(stack)] = true;
      }
    }
  }

  std::vector<bool> stacks;
  std::vector<bool> frames;
};

}  // namespace

// What one frame means for the stacks that pass through it.
struct MethodTree::Step {
  enum class Kind : uint8_t { kIgnored, kMarker, kNative, kLibrary, kOwn };

  Kind kind = Kind::kIgnored;
  MethodId method = 0;
  JvmWork work = JvmWork::kUnknown;
};

// What is known of a stack of the profile, from its root down.
struct MethodTree::Place {
  StackId own = StackTree::kEmpty;     // the frames that may answer
  StackId java = StackTree::kEmpty;    // library frames, until there is one of those
  StackId native = StackTree::kEmpty;  // native frames, until there is a Java frame
  StackId marker = StackTree::kEmpty;  // the last marker, alone
  JvmWork work = JvmWork::kUnknown;
};

MethodId MethodTree::Intern(const std::string& name, Role role) {
  const MethodId method = names_.Intern(name);
  if (method == roles_.size()) roles_.push_back(role);
  return method;
}

MethodTree::Step MethodTree::StepOf(const Profile& profile, const Frame& frame) {
  if (frame.kind == FrameKind::kClass) return {};
  const Function& function = profile.functions[frame.function];
  const std::string& name = function.name;
  const bool has_app = !charging_.app_prefixes.empty();
  // It stands for one method, whose time is not its caller's.
  if (frame.reason == Reason::kUnknownMethod && !has_app) {
    return {Step::Kind::kOwn, Intern(name, Role::kNotCode)};
  }
  if (name == kUnexamined || name.starts_with(kWaiterAt)) return {};
  if (IsMarker(name)) return {Step::Kind::kMarker, Intern(name, Role::kNotCode), JvmWorkOf(name)};

  std::string text = charging_.signatures ? name + function.signature : name;
  if (charging_.lines && frame.line > 0) text += ":" + std::to_string(frame.line);
  const MethodId method = Intern(text, Role::kMethod);
  if (has_app && HasAnyPrefix(name, charging_.app_prefixes)) return {Step::Kind::kOwn, method};
  if (!IsJavaMethod(name, frame.kind)) {
    const JvmWork least = frame.kind == FrameKind::kJvm ? JvmWork::kOther : JvmWork::kUnknown;
    return {Step::Kind::kNative, method, std::max(JvmWorkOf(name), least)};
  }
  const bool is_library = has_app || (charging_.skips_standard_library && IsStandardLibrary(name));
  return {is_library ? Step::Kind::kLibrary : Step::Kind::kOwn, method};
}

MethodTree::Place MethodTree::Follow(Place place, const Step& step) {
  place.work = std::max(place.work, step.work);
  if (step.kind == Step::Kind::kOwn) place.own = stacks_.Push(place.own, step.method);
  if (place.own != StackTree::kEmpty) return place;
  if (step.kind == Step::Kind::kLibrary) place.java = stacks_.Push(place.java, step.method);
  if (place.java != StackTree::kEmpty) return place;
  if (step.kind == Step::Kind::kNative) place.native = stacks_.Push(place.native, step.method);
  if (step.kind == Step::Kind::kMarker) place.marker = stacks_.Push(StackTree::kEmpty, step.method);
  return place;
}

StackId MethodTree::Settle(const Place& place, const Thread& thread, bool has_java) {
  const auto alone = [&](const std::string& name, Role role = Role::kNotCode) {
    return stacks_.Push(StackTree::kEmpty, Intern(name, role));
  };
  const bool has_app = !charging_.app_prefixes.empty();
  if (place.own != StackTree::kEmpty) return place.own;
  if (place.java != StackTree::kEmpty) {
    return has_app ? alone("[outside the app]", Role::kOutsideApp) : place.java;
  }
  // Another profiler's stacks, of a program without Java, stay as they are.
  if (has_java || place.native == StackTree::kEmpty) {
    const JvmWork work = std::max(place.work, JvmWorkOf(thread.name));
    if (work == JvmWork::kCompiling) return alone(kCompilerName);
    if (work == JvmWork::kCollecting) return alone("[garbage collector]");
    // A thread's frame hides no Java frames; any other marker may.
    if (place.marker != StackTree::kEmpty &&
        Name(stacks_.Leaf(place.marker)).find(" tid=") == std::string::npos) {
      return place.marker;
    }
    if (work == JvmWork::kOther || place.native == StackTree::kEmpty) {
      return alone("[other JVM threads]");
    }
  }
  return has_app ? alone("[outside the app]", Role::kOutsideApp) : place.native;
}

std::vector<StackId> MethodTree::Charge(const Profile& profile, Event event) {
  const Reach reach(profile, event);
  std::vector<Step> steps;
  steps.reserve(profile.frames.size());
  bool has_java = false;
  for (const Frame& frame : profile.frames) {
    steps.push_back(reach.frames[steps.size()] ? StepOf(profile, frame) : Step{});
    has_java = has_java || IsJavaMethod(profile.functions[frame.function].name, frame.kind);
  }
  std::vector<Place> places(profile.stacks.Size());
  for (StackId stack = 1; stack < places.size(); ++stack) {
    if (!reach.stacks[stack]) continue;
    places[stack] = Follow(places[profile.stacks.Caller(stack)], steps[profile.stacks.Leaf(stack)]);
  }
  if (charging_.finds_own_code) {
    const OwnCode own(profile, {});
    for (StackId stack = 1; stack < places.size(); ++stack) {
      const StackId path = places[stack].own;
      const bool ends_in_method =
          path != StackTree::kEmpty && RoleOf(stacks_.Leaf(path)) == Role::kMethod;
      if (ends_in_method && own.SiteStack(stack) != StackTree::kEmpty)
        places[stack] = places[own.SiteStack(stack)];
    }
  }
  std::vector<StackId> charged(profile.samples.size(), StackTree::kEmpty);
  for (size_t i = 0; i < charged.size(); ++i) {
    const Sample& sample = profile.samples[i];
    if (sample.event != event) continue;
    charged[i] = Settle(places[sample.stack], profile.threads[sample.thread], has_java);
  }
  return charged;
}

std::vector<Tally> MethodTree::Add(const Profile& profile, Event event) {
  const EventLedger& entry = *profile.ledger.Find(event);
  const std::vector<StackId> charged = Charge(profile, event);
  std::vector<Tally> by_stack(stacks_.Size());
  for (size_t i = 0; i < charged.size(); ++i) {
    const Sample& sample = profile.samples[i];
    if (sample.event == event) by_stack[charged[i]] += TallyOf(sample, entry);
  }
  return by_stack;
}

std::vector<Tally> MethodTree::Selves(const std::vector<Tally>& by_stack) const {
  std::vector<Tally> selves(MethodCount());
  for (StackId stack = 1; stack < by_stack.size(); ++stack) {
    selves[stacks_.Leaf(stack)] += by_stack[stack];
  }
  return selves;
}

std::vector<Tally> MethodTree::Totals(std::vector<Tally> by_stack) const {
  by_stack.resize(stacks_.Size());
  std::vector<StackId> first_callee(stacks_.Size());
  std::vector<StackId> next_sibling(stacks_.Size());
  for (StackId stack = stacks_.Size() - 1; stack > 0; --stack) {
    by_stack[stacks_.Caller(stack)] += by_stack[stack];
    next_sibling[stack] = std::exchange(first_callee[stacks_.Caller(stack)], stack);
  }
  // Depth first, counting a stack only where its method is not already on the path.
  std::vector<Tally> totals(MethodCount());
  std::vector<uint32_t> on_path(MethodCount());
  StackId stack = StackTree::kEmpty;
  while (true) {
    if (const StackId callee = first_callee[stack]; callee != StackTree::kEmpty) {
      first_callee[stack] = next_sibling[callee];
      stack = callee;
      if (on_path[stacks_.Leaf(stack)]++ == 0) totals[stacks_.Leaf(stack)] += by_stack[stack];
    } else if (stack == StackTree::kEmpty) {
      return totals;
    } else {
      --on_path[stacks_.Leaf(stack)];
      stack = stacks_.Caller(stack);
    }
  }
}

}  // namespace candor
