#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "src/analysis/explain/finding.h"
#include "src/analysis/methods/activity.h"
#include "src/analysis/methods/names.h"
#include "src/analysis/methods/tally.h"
#include "src/analysis/methods/user_code.h"
#include "src/profile/profile.h"

namespace candor {

// Some samples of one event.
struct Load {
  // The least that it can be, within the margin of sampling error.
  double Surely() const;

  Tally tally{};
  double things = 0;  // objects, waits or calls
  std::set<uint32_t> threads{};
  StackId heaviest = StackTree::kEmpty;  // of its stacks
};

// Those that are charged to one of the user's methods.
struct Spot : Load {
  UserSite site{};  // with the heaviest line
};

struct Spread : Load {
  // The heaviest; an empty one if there is none.
  const Spot& Top() const;

  std::vector<Spot> spots{};  // the heaviest first
};

// A profile, and what all diagnoses ask of it.
class Case {
 public:
  using Names = std::initializer_list<std::string_view>;
  using Choice = std::function<bool(const Sample&)>;

  Case(const Profile& whole, const std::vector<std::string>& app_prefixes);

  bool Has(Event event) const;
  const Vitals::Series& Series(std::string_view name) const {
    return profile.ledger.vitals.Of(name);
  }

  // The program's samples: those with Java frames, and not of Candor's threads.
  Spread SpreadOf(Event event, const Choice& chooses = nullptr) const;
  Spread SpreadOf(Event event, const std::vector<bool>& by_stack) const;
  // Where any event has seen such stacks; for what is too brief for one event alone.
  Spot AnySpot(const std::vector<bool>& by_stack, Event& event) const;
  // By stack: whether it has a frame that `Matches` one of these.
  std::vector<bool> StacksWith(Names patterns) const;

  // Per second of the recording; for a time, that is so many threads or cores. Zero if the
  // recording's length is not known.
  double Rate(double weight) const { return seconds > 0 ? weight / seconds : 0; }
  double Threads(double time_ns) const { return Rate(time_ns) / 1e9; }
  // The time that these threads were not idle, or without `wall` all their time.
  double WorkingNs(const std::set<uint32_t>& threads) const;
  // CPU time of the JVM's own threads, apart from a collection that Candor has asked for.
  double JvmCpuNs(JvmWork work) const;

  // The name of the class, peer or reason that the stack ends in, if any.
  std::string_view SubjectOf(StackId stack) const;
  std::vector<std::string> FramesOf(StackId stack) const;

  const Profile& profile;
  const OwnCode own;
  const double seconds;
  const std::vector<Activity> activities;  // by stack

 private:
  // By thread.
  std::vector<bool> is_ours_;
  std::vector<double> working_ns_;

 public:
  const Spread cpu;
};

// A pattern is a part of a frame's name; one that ends in `$` must end the name.
bool Matches(std::string_view name, Case::Names patterns);

}  // namespace candor
