#include "src/formats/text/call_tree.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/formats/ledger_text.h"
#include "src/formats/numbers.h"
#include "src/formats/safe_text.h"
#include "src/formats/text/figures.h"

namespace candor {
namespace {

// Frames that read the same are one.
struct ShownTree {
  ShownTree(const Profile& profile, Event event, const View& view) {
    std::vector<FrameId> shown;
    shown.reserve(profile.frames.size());
    for (const Frame& frame : profile.frames)
      shown.push_back(names.Intern(FrameText(profile, frame, view)));
    for (const Sample& sample : profile.samples) {
      if (sample.event != event) continue;
      StackId stack = StackTree::kEmpty;
      if (view.threads || sample.stack == StackTree::kEmpty)
        stack = tree.Push(stack, names.Intern(ThreadText(profile.threads[sample.thread], view)));
      for (const FrameId frame : profile.stacks.Frames(sample.stack))
        stack = tree.Push(stack, shown[frame]);
      selves.resize(tree.Size());
      selves[stack] += static_cast<double>(sample.weight);
    }
    selves.resize(tree.Size());
    totals = selves;
    for (StackId stack = tree.Size() - 1; stack > 0; --stack)
      totals[tree.Caller(stack)] += totals[stack];
  }

  Interner<std::string> names;
  StackTree tree;
  std::vector<double> selves, totals;
};

void WriteTreeOf(const Profile& profile, const EventLedger& entry, const View& view,
                 const Sink& out) {
  constexpr double kUsualCutoff = 0.001;
  // Deeper rows stay at this indent, and have their depth.
  constexpr size_t kDeepestIndent = 100;
  const ShownTree shown(profile, entry.event, view);
  const double whole = shown.totals[StackTree::kEmpty];
  const double cutoff =
      view.cutoff.value_or(view.least_width > 0 ? view.least_width : kUsualCutoff);
  out(fmt::format("{}: {}; frames under {:g}% are left out\n\n total    self  frame\n",
                  EventTitle(entry), WeightText(entry, whole), 100 * cutoff));
  std::vector<std::vector<StackId>> callees(shown.tree.Size());
  for (StackId stack = 1; stack < callees.size(); ++stack) {
    if (shown.totals[stack] > 0 && shown.totals[stack] >= cutoff * whole)
      callees[shown.tree.Caller(stack)].push_back(stack);
  }
  std::vector<std::pair<StackId, size_t>> pending = {{StackTree::kEmpty, 0}};
  while (!pending.empty()) {
    const auto [stack, depth] = pending.back();
    pending.pop_back();
    if (depth > 0) {
      out(fmt::format("{:>6}  {:>6}  {}{}{}\n", Percent(shown.totals[stack] / whole),
                      Percent(shown.selves[stack] / whole),
                      std::string(std::min(depth, kDeepestIndent) - 1, ' '),
                      depth > kDeepestIndent ? fmt::format("({}) ", depth) : "",
                      SafeText(shown.names[shown.tree.Leaf(stack)])));
    }
    std::ranges::stable_sort(callees[stack], {},
                             [&](StackId callee) { return shown.totals[callee]; });
    for (const StackId callee : callees[stack]) pending.emplace_back(callee, depth + 1);
  }
}

}  // namespace

void WriteCallTree(const Profile& profile, const View& view, const Sink& out) {
  for (const EventLedger& entry : profile.ledger.events) {
    if (&entry != &profile.ledger.events.front()) out("\n");
    WriteTreeOf(profile, entry, view, out);
  }
}

void WriteCallTreePage(const Profile& profile, const View& view, const Sink& out) {
  out("<!doctype html>\n<meta charset=\"utf-8\"><meta name=\"generator\" content=\"Candor\">\n"
      "<title>Call tree</title>\n<pre>\n");
  WriteCallTree(profile, view, [&](std::string_view text) {
    std::string escaped;
    for (const char letter : text)
      escaped += letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string(1, letter);
    out(escaped);
  });
  out("</pre>\n");
}

}  // namespace candor
