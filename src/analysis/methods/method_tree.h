#pragma once

#include <string>
#include <vector>

#include "src/analysis/methods/tally.h"
#include "src/profile/profile.h"

namespace candor {

using MethodId = uint32_t;

// Which frame answers for a sample. Stubs, native code and allocated classes never do while there
// is a Java method above them: that is what a developer can change, and the JIT moves time between
// a method and its stubs as it likes.
struct Charging {
  std::vector<std::string> app_prefixes{};  // if any, only methods under these answer
  bool skips_standard_library = false;      // its methods answer only if no other can
  bool signatures = false;
  bool lines = false;
  bool finds_own_code = false;  // a stack ends at its site, as OwnCode has it
};

// Stacks of methods, each of which ends at the one that answers for it. Profiles that are added to
// one tree share its ids.
class MethodTree {
 public:
  enum class Role : uint8_t {
    kMethod,
    kOutsideApp,  // all Java stacks without a frame of the app
    kNotCode,     // the JVM's own threads, or a marker such as `[dropped]`
  };

  static constexpr const char* kCompilerName = "[JIT compiler]";

  explicit MethodTree(Charging charging) : charging_(std::move(charging)) {}

  // Returns the event's samples by stack of this tree. The profile must have recorded the event.
  std::vector<Tally> Add(const Profile& profile, Event event);

  // The same, but returns the stack of this tree for each of the profile's samples: the empty one
  // for those of other events.
  std::vector<StackId> Charge(const Profile& profile, Event event);

  // Both turn tallies by stack into tallies by method. A total counts a recursive stack once.
  std::vector<Tally> Selves(const std::vector<Tally>& by_stack) const;
  std::vector<Tally> Totals(std::vector<Tally> by_stack) const;

  const StackTree& Stacks() const { return stacks_; }
  size_t MethodCount() const { return names_.Size(); }
  const std::string& Name(MethodId method) const { return names_[method]; }
  Role RoleOf(MethodId method) const { return roles_[method]; }

 private:
  struct Place;
  struct Step;

  Step StepOf(const Profile& profile, const Frame& frame);
  Place Follow(Place place, const Step& step);
  StackId Settle(const Place& place, const Thread& thread, bool has_java);
  MethodId Intern(const std::string& name, Role role);

  Charging charging_;
  Interner<std::string> names_;
  std::vector<Role> roles_;
  StackTree stacks_;
};

}  // namespace candor
