#include "src/formats/text/find_method.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>

#include "src/analysis/methods/names.h"
#include "src/formats/safe_text.h"
#include "src/formats/text/figures.h"

namespace candor {
namespace {

using Names = std::set<std::string>;

Names NamesInUse(const Profile& profile, Event event) {
  std::vector<bool> seen(profile.stacks.Size());
  Names names;
  for (const Sample& sample : profile.samples) {
    if (sample.event != event) continue;
    for (StackId s = sample.stack; s != 0 && !seen[s]; s = profile.stacks.Caller(s)) {
      seen[s] = true;
      names.insert(profile.functions[profile.frames[profile.stacks.Leaf(s)].function].name);
    }
  }
  return names;
}

std::string Lower(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

// Empty unless some name fits.
template <typename Predicate>
Names Fitting(const Names& names, Predicate fits) {
  Names found;
  for (const std::string& name : names) {
    if (fits(Dotted(name))) found.insert(name);
  }
  return found;
}

std::string Listed(const Names& names) {
  constexpr size_t kMost = 8;
  std::string text;
  size_t listed = 0;
  for (const std::string& name : names) {
    if (listed == kMost) return text + " and " + Count(names.size() - kMost) + " more";
    text += (listed++ == 0 ? "" : ", ") + SafeText(name);
  }
  return text;
}

}  // namespace

std::string FindMethod(const Profile& profile, Event event, const std::string& typed) {
  const Names names = NamesInUse(profile, event);
  if (names.contains(typed)) return typed;
  const std::string wanted = Dotted(typed);
  Names found = Fitting(names, [&](const std::string& name) { return name == wanted; });
  if (found.empty()) {
    const std::string ending = "." + wanted;
    found = Fitting(names, [&](const std::string& name) { return name.ends_with(ending); });
  }
  if (found.empty()) {
    // The source calls `Map$Entry` `Map.Entry`, or `Entry`.
    found = Fitting(names, [&](std::string name) {
      std::ranges::replace(name, '$', '.');
      return ("." + name).ends_with("." + wanted);
    });
  }
  if (found.size() == 1) return *found.begin();
  const std::string quoted = "'" + SafeText(typed) + "'";
  if (!found.empty()) throw std::runtime_error(quoted + " could be " + Listed(found));

  const size_t dot = wanted.rfind('.');
  for (const std::string& part : {wanted, wanted.substr(dot + 1), wanted.substr(0, dot)}) {
    if (!found.empty() || part.empty()) continue;
    found = Fitting(names, [lower = Lower(part)](const std::string& name) {
      return Lower(name).find(lower) != std::string::npos;
    });
  }
  throw std::runtime_error("no sample has a method " + quoted +
                           (found.empty() ? "" : "; similar: " + Listed(found)));
}

}  // namespace candor
