#include "src/formats/text/listings.h"

#include <map>
#include <utility>

#include "src/analysis/methods/names.h"
#include "src/analysis/methods/user_code.h"
#include "src/formats/jvm_text.h"

namespace candor {
namespace {

Listing ListingOf(std::string noun, const std::map<std::string, Sums>& by_name) {
  Listing listing{std::move(noun), {}};
  for (const auto& [name, sums] : by_name) listing.items.push_back({name, sums, sums.tally});
  return listing;
}

}  // namespace

bool FindsOwnCode(const Profile& profile, const ReportOptions& options) {
  return options.app_prefixes.empty() && !options.keeps_libraries && profile.jvms.size() > 1;
}

Charging ChargingFor(const Profile& profile, Event event, const ReportOptions& options) {
  using By = ReportOptions::By;
  // Nearly every wait ends in the same few methods of the JDK.
  const bool waits =
      InfoOf(event).is_elapsed || InfoOf(event).IsDuration() || InfoOf(event).blames_caller;
  return {.app_prefixes = options.app_prefixes,
          .skips_standard_library = waits,
          .signatures = options.signatures,
          .lines = options.by == By::kLine || options.by == By::kSite,
          .finds_own_code = FindsOwnCode(profile, options)};
}

// Collapsed stacks name a thread, if at all, in the root frame.
std::string ThreadOf(const Profile& profile, const Sample& sample) {
  const Thread& thread = profile.threads[sample.thread];
  if (!thread.name.empty() || thread.tid != 0) return ThreadText(thread, {.threads = true});
  if (sample.stack != StackTree::kEmpty) {
    const Frame& root = profile.frames[profile.stacks.Frames(sample.stack).front()];
    const std::string& name = profile.functions[root.function].name;
    if (IsMarker(name) && name.find(" tid=") != std::string::npos) return name;
  }
  return "[no thread recorded]";
}

std::string NoSubject(Event event) {
  return "[no " + std::string(InfoOf(event).subject) + " recorded]";
}

std::string SubjectOf(const Profile& profile, const Sample& sample) {
  if (sample.stack != StackTree::kEmpty) {
    const Frame& leaf = profile.frames[profile.stacks.Leaf(sample.stack)];
    if (leaf.kind == FrameKind::kClass) return profile.functions[leaf.function].name;
  }
  return NoSubject(sample.event);
}

std::set<std::string> LabelKeys(const Profile& profile) {
  std::vector<bool> is_seen(profile.labels.size());
  std::set<std::string> keys;
  for (const Sample& sample : profile.samples) {
    if (is_seen[sample.labels]) continue;
    is_seen[sample.labels] = true;
    for (const auto& [key, value] : profile.labels[sample.labels]) keys.insert(key);
  }
  return keys;
}

Listing ListMethods(const Profile& profile, Event event, const ReportOptions& options) {
  MethodTree tree(ChargingFor(profile, event, options));
  const std::vector<Tally> by_stack = tree.Add(profile, event);
  const std::vector<Tally> selves = tree.Selves(by_stack);
  const std::vector<Tally> totals = tree.Totals(by_stack);
  Listing listing{options.by == ReportOptions::By::kLine ? "line" : "method", {}, true};
  for (MethodId method = 0; method < tree.MethodCount(); ++method) {
    if (totals[method].weight <= 0) continue;
    listing.items.push_back(
        {Styled(tree.Name(method), options.style), {selves[method]}, totals[method]});
  }
  return listing;
}

Listing ListByJvm(const Profile& profile, const EventLedger& entry) {
  Listing listing{"JVM", {}};
  for (const Jvm& jvm : profile.jvms) listing.items.push_back({JvmName(jvm)});
  for (const Sample& sample : profile.samples) {
    if (sample.event != entry.event) continue;
    Listing::Item& item = listing.items[profile.threads[sample.thread].jvm];
    item.self += SumsOf(sample, entry);
    item.total = item.self.tally;
  }
  return listing;
}

Listing ListThreads(const Profile& profile, const EventLedger& entry) {
  std::map<std::string, Sums> by_thread;
  for (const Sample& sample : profile.samples) {
    if (sample.event == entry.event) by_thread[ThreadOf(profile, sample)] += SumsOf(sample, entry);
  }
  return ListingOf("thread", by_thread);
}

Listing ListSubjects(const Profile& profile, const EventLedger& entry) {
  std::map<std::string, Sums> by_subject;
  bool has_objects = false;
  for (const Sample& sample : profile.samples) {
    if (sample.event != entry.event) continue;
    by_subject[SubjectOf(profile, sample)] += SumsOf(sample, entry);
    has_objects = has_objects || sample.objects > 0;
  }
  const EventInfo& info = InfoOf(entry.event);
  Listing listing = ListingOf(std::string(info.subject), by_subject);
  // A count is the number of its things already.
  listing.has_objects = has_objects && info.unit != Unit::kCount;
  return listing;
}

Listing ListLabelValues(const Profile& profile, const EventLedger& entry, const std::string& key) {
  std::map<std::string, Sums> by_value;
  Sums without;
  for (const Sample& sample : profile.samples) {
    if (sample.event != entry.event) continue;
    const Labels& labels = profile.labels[sample.labels];
    const auto found = labels.find(key);
    (found == labels.end() ? without : by_value[found->second]) += SumsOf(sample, entry);
  }
  Listing listing = ListingOf(key, by_value);
  if (without.tally.weight > 0)
    listing.items.push_back({"[no " + key + "]", without, without.tally});
  return listing;
}

Listing ListLibraryLeaves(const Profile& profile, const EventLedger& entry) {
  const OwnCode own(profile, {});
  std::vector<StackId> last_java(profile.stacks.Size());
  for (StackId stack = 1; stack < last_java.size(); ++stack) {
    const bool is_java = own.Of(profile.stacks.Leaf(stack)) != Ownership::kNotJava;
    last_java[stack] = is_java ? stack : last_java[profile.stacks.Caller(stack)];
  }
  std::map<std::string, Sums> by_leaf;
  for (const Sample& sample : profile.samples) {
    const StackId leaf = last_java[sample.stack];
    if (sample.event == entry.event && leaf != own.SiteStack(sample.stack))
      by_leaf[std::string(LeafNameOf(profile, leaf))] += SumsOf(sample, entry);
  }
  return ListingOf("library method, counted above", by_leaf);
}

Listing ListNativeLeaves(const Profile& profile, const EventLedger& entry) {
  std::vector<bool> is_java;
  is_java.reserve(profile.frames.size());
  for (const Frame& frame : profile.frames) {
    is_java.push_back(IsJavaMethod(profile.functions[frame.function].name, frame.kind));
  }
  std::vector<bool> has_java(profile.stacks.Size());
  for (StackId stack = 1; stack < has_java.size(); ++stack) {
    has_java[stack] = has_java[profile.stacks.Caller(stack)] || is_java[profile.stacks.Leaf(stack)];
  }
  std::map<std::string, Sums> by_leaf;
  for (const Sample& sample : profile.samples) {
    if (sample.event != entry.event || !has_java[sample.stack]) continue;
    const FrameId leaf = profile.stacks.Leaf(sample.stack);
    const std::string& name = profile.functions[profile.frames[leaf].function].name;
    if (!is_java[leaf] && !IsMarker(name)) by_leaf[name] += SumsOf(sample, entry);
  }
  return ListingOf("native function or stub, counted above", by_leaf);
}

}  // namespace candor
