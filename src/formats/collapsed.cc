#include "src/formats/collapsed.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "src/formats/safe_text.h"

namespace candor {
namespace {

// The stacks as they will be printed: frames that read the same are one.
struct ShownStacks {
  FrameId Name(std::string_view name) { return names.Intern(CollapsedFrame(name)); }

  Interner<std::string> names;
  StackTree tree;
  std::vector<int64_t> weights;  // by stack
};

ShownStacks Show(const Profile& profile, Event event, const View& view) {
  ShownStacks shown;
  std::vector<FrameId> name_of_frame;
  name_of_frame.reserve(profile.frames.size());
  for (const Frame& frame : profile.frames) {
    name_of_frame.push_back(shown.Name(FrameText(profile, frame, view)));
  }
  for (const Sample& sample : profile.samples) {
    if (sample.event != event) continue;
    StackId stack = StackTree::kEmpty;
    const Thread& thread = profile.threads[sample.thread];
    const bool is_nameless = thread.name.empty() && thread.tid == 0;
    if ((view.threads && !is_nameless) || sample.stack == StackTree::kEmpty) {
      stack = shown.tree.Push(stack, shown.Name(ThreadText(thread, view)));
    }
    for (const FrameId frame : profile.stacks.Frames(sample.stack)) {
      stack = shown.tree.Push(stack, name_of_frame[frame]);
    }
    shown.weights.resize(shown.tree.Size());
    shown.weights[stack] += sample.weight;
  }
  return shown;
}

// Calls `visit(text, weight)` for each stack, in the order of the texts, holding one at a time.
template <typename Visitor>
void VisitSorted(const ShownStacks& shown, Visitor visit) {
  // A frame stands twice among its siblings, as `name` and as `name;...`, and others can sort
  // between the two, as `name$1` does.
  struct Step {
    std::string text;
    StackId stack;
    bool descends;
    size_t prefix_size;
  };
  std::vector<StackId> first_callee(shown.tree.Size());
  std::vector<StackId> next_sibling(shown.tree.Size());
  for (StackId stack = 1; stack < shown.tree.Size(); ++stack) {
    next_sibling[stack] = std::exchange(first_callee[shown.tree.Caller(stack)], stack);
  }

  std::string line;
  std::vector<Step> pending = {{"", StackTree::kEmpty, true, 0}};
  while (!pending.empty()) {
    const Step step = std::move(pending.back());
    pending.pop_back();
    line.replace(step.prefix_size, std::string::npos, step.text);
    if (!step.descends) {
      visit(line, shown.weights[step.stack]);
      continue;
    }
    const auto first_new = std::ssize(pending);
    for (StackId callee = first_callee[step.stack]; callee != 0; callee = next_sibling[callee]) {
      const std::string& name = shown.names[shown.tree.Leaf(callee)];
      if (shown.weights[callee] != 0) pending.push_back({name, callee, false, line.size()});
      if (first_callee[callee] != 0) pending.push_back({name + ";", callee, true, line.size()});
    }
    std::sort(pending.begin() + first_new, pending.end(),
              [](const Step& a, const Step& b) { return a.text > b.text; });
  }
}

// Another tool's samples can weigh far less than its interval, and would be rounded away.
int64_t UnitOfTime(const EventLedger& entry, const ShownStacks& shown) {
  int64_t unit = std::max<int64_t>(entry.interval, 1);
  if (entry.engine.find("imported") == std::string::npos) return unit;
  for (const int64_t weight : shown.weights) {
    if (weight > 0) unit = std::min(unit, weight);
  }
  return unit;
}

// `scale` is a power of ten.
std::string Decimal(int64_t weight, int64_t scale) {
  std::string text = std::to_string(weight / scale);
  if (weight % scale == 0) return text;
  text += '.';
  text += std::to_string(static_cast<uint64_t>(scale) + weight % scale).substr(1);
  return text.substr(0, text.find_last_not_of('0') + 1);
}

}  // namespace

std::string CollapsedFrame(std::string_view name) {
  std::string frame = name.empty() ? "_" : SafeText(name);
  std::ranges::replace(frame, ';', '|');
  // Readers skip a byte order mark and a line that starts with `#`, and trim spaces.
  if (frame.starts_with("\xef\xbb\xbf")) frame.replace(0, 3, "_");
  if (frame.front() == '#' || frame.front() == ' ') frame.front() = '_';
  // flamegraph.pl takes a last word that is a number for the first count of a differential.
  const size_t before_number = frame.find_last_not_of("0123456789.");
  if (before_number != std::string::npos && frame[before_number] == ' ') frame[before_number] = '_';
  return frame;
}

void WriteCollapsed(const Profile& profile, Event event, const View& view, const Sink& out) {
  const EventLedger* const ledger = profile.ledger.Find(event);
  if (ledger != nullptr && ledger->is_bare) {
    VisitSorted(Show(profile, event, view), [&](const std::string& stack, int64_t weight) {
      out(stack);
      out(' ' + Decimal(weight, std::max<int64_t>(ledger->interval, 1)) + '\n');
    });
    return;
  }
  const bool in_intervals = InfoOf(event).IsPeriodic() && !view.total && ledger != nullptr;
  const ShownStacks shown = Show(profile, event, view);
  const uint64_t unit = in_intervals ? UnitOfTime(*ledger, shown) : 1;

  // Each line's remainder is carried to the next, so neighbours, and with them each frame's
  // total, lose less than one unit to rounding.
  uint64_t carried = unit / 2;
  VisitSorted(shown, [&](const std::string& stack, int64_t weight) {
    carried += weight;
    if (carried < unit) return;
    out(stack);
    out(' ' + std::to_string(carried / unit) + '\n');
    carried %= unit;
  });
}

}  // namespace candor
