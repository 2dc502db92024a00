#include "src/sources/trace/instrumenter.h"

#include <algorithm>
#include <utility>

#include "src/base/scope_guard.h"
#include "src/classfile/bytes.h"
#include "src/jvm/names.h"
#include "src/jvm/retransform.h"
#include "src/options/text.h"
#include "src/sources/trace/untraceable.h"

namespace candor {
namespace {

constexpr std::string_view kPastTheLimit = "is past the limit on traced methods";

bool Reaches(const TracePattern& pattern, std::string_view class_name, bool has_boot_loader) {
  return pattern.is_times ? !IsOfTheJdk(class_name, has_boot_loader)
                          : pattern.MayMatchIn(class_name);
}

bool AnyReaches(const std::vector<TracePattern>& patterns, std::string_view class_name,
                bool has_boot_loader) {
  return std::ranges::any_of(patterns, [&](const TracePattern& pattern) {
    return Reaches(pattern, class_name, has_boot_loader);
  });
}

// A bridge only passes the call on, to a method of the same name.
bool Takes(const TracePattern& pattern, std::string_view class_name, bool has_boot_loader,
           const classfile::Method& method) {
  return (method.access & (classfile::kAbstract | classfile::kBridge)) == 0 &&
         Reaches(pattern, class_name, has_boot_loader) &&
         pattern.Matches(class_name, FromModifiedUtf8(method.name),
                         FromModifiedUtf8(method.descriptor));
}

}  // namespace

bool Instrumenter::MatchTooMany(JNIEnv* jni, const std::vector<TracePattern>& patterns) const {
  std::vector<TracePattern> limited = patterns;
  std::erase_if(limited, [](const TracePattern& pattern) { return pattern.is_times; });
  const LoadedClasses loaded(jvmti_, jni);
  size_t matches = 0;
  return std::ranges::any_of(loaded.All(), [&](const LoadedClasses::Class& type) {
    if (!AnyReaches(limited, type.name, type.has_boot_loader)) return false;
    loaded.ForEachMethod(type, [&](const classfile::Method& method) {
      matches +=
          std::ranges::any_of(limited,
                              [&](const TracePattern& pattern) {
                                return Takes(pattern, type.name, type.has_boot_loader, method);
                              })
              ? 1
              : 0;
    });
    return matches > kMostMatches;
  });
}

std::vector<jclass> Instrumenter::Matching(const LoadedClasses& loaded) const {
  std::vector<jclass> matching;
  for (const LoadedClasses::Class& type : loaded.All()) {
    if (!AnyReaches(patterns_, type.name, type.has_boot_loader)) continue;
    bool has_match = false;
    const bool is_known = loaded.ForEachMethod(type, [&](const classfile::Method& method) {
      for (const TracePattern& pattern : patterns_)
        has_match = has_match || Takes(pattern, type.name, type.has_boot_loader, method);
    });
    if (has_match || !is_known) matching.push_back(type.reference);
  }
  return matching;
}

void Instrumenter::Start(JNIEnv* jni, const std::vector<TracePattern>& patterns) {
  jvmtiCapabilities capability{};
  capability.can_retransform_classes = 1;
  Check(jvmti_->AddCapabilities(&capability), "let classes be rewritten");
  {
    const std::lock_guard lock(mutex_);
    patterns_ = patterns;
    is_on_ = true;
    matched_patterns_ = {};
    traced_ = with_histogram_ = {};
    untraced_ = {};
    has_met_limit_ = false;
  }
  SetEvent(jvmti_, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true);
  const LoadedClasses loaded(jvmti_, jni);
  Replace(jni, Matching(loaded), loaded);

  // A class that was being loaded has missed both the event and the list.
  const LoadedClasses later(jvmti_, jni);
  if (later.All().size() == loaded.All().size()) return;
  std::set<std::string_view> earlier;
  for (const LoadedClasses::Class& type : loaded.All()) earlier.insert(type.name);
  std::set<jclass> is_new;
  for (const LoadedClasses::Class& type : later.All()) {
    if (!earlier.contains(type.name)) is_new.insert(type.reference);
  }
  std::vector<jclass> missed = Matching(later);
  std::erase_if(missed, [&](jclass type) { return !is_new.contains(type); });
  Replace(jni, missed, later);
}

void Instrumenter::Stop(JNIEnv* jni, bool restores) {
  std::set<std::string> rewritten;
  {
    const std::lock_guard lock(mutex_);
    methods_.SwitchAllOff();
    if (!std::exchange(is_on_, false)) return;
    rewritten.swap(rewritten_classes_);
  }
  const ScopeGuard unhook([&] {
    jvmti_->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr);
  });
  if (!restores || rewritten.empty()) return;
  const LoadedClasses loaded(jvmti_, jni);
  std::vector<jclass> classes;
  for (const LoadedClasses::Class& type : loaded.All()) {
    if (rewritten.contains(type.name)) classes.push_back(type.reference);
  }
  Replace(jni, classes, loaded);
}

// The JVM replaces all or none, so a refusal is halved until it is of one class.
void Instrumenter::Replace(JNIEnv* jni, const std::vector<jclass>& classes,
                           const LoadedClasses& loaded) {
  if (classes.empty()) return;
  const jvmtiError error = Retransform(jvmti_, jni, classes);
  if (error == JVMTI_ERROR_NONE || error == JVMTI_ERROR_WRONG_PHASE) return;
  if (classes.size() > 1) {
    const auto middle = classes.begin() + std::ssize(classes) / 2;
    Replace(jni, {classes.begin(), middle}, loaded);
    return Replace(jni, {middle, classes.end()}, loaded);
  }
  std::string name =
      std::ranges::find(loaded.All(), classes[0], &LoadedClasses::Class::reference)->name;
  const std::lock_guard lock(mutex_);
  if (!is_on_) return;
  std::ranges::replace(name, '.', '/');
  const auto is_its = [&](uint32_t id) { return methods_.At(id)->name.starts_with(name + '.'); };
  std::erase_if(traced_, is_its);
  NoteUntraced(name, "was refused by the JVM, with JVMTI's error " + std::to_string(error));
}

void Instrumenter::NoteUntraced(const std::string& name, std::string_view why) {
  has_met_limit_ |= why == kPastTheLimit;
  if (untraced_.size() < Calls::kMostUntraced) untraced_.emplace(name, why);
}

std::string Instrumenter::Rewrite(std::string_view internal_name, bool has_boot_loader,
                                  std::string_view file) {
  const std::string class_name = WithDots(internal_name);
  const std::lock_guard lock(mutex_);
  if (!is_on_ || !AnyReaches(patterns_, class_name, has_boot_loader) || IsOutOfBounds(class_name))
    return "";
  const auto choose = [&](const classfile::Method& method) -> std::optional<uint32_t> {
    int64_t threshold_ns = INT64_MAX;
    bool has_histogram = false;
    for (size_t i = 0; i < patterns_.size(); ++i) {
      if (!Takes(patterns_[i], class_name, has_boot_loader, method)) continue;
      matched_patterns_.insert(i);
      threshold_ns = std::min(threshold_ns, patterns_[i].threshold_ns);
      has_histogram |= !patterns_[i].is_times;
    }
    if (threshold_ns == INT64_MAX) return std::nullopt;
    const std::string name = FromModifiedUtf8(
        std::string(internal_name).append(".").append(method.name).append(method.descriptor));
    const std::string_view why = WhyUntraceable(class_name, method, jdk_);
    const std::optional<uint32_t> id = why.empty() ? methods_.Number(name) : std::nullopt;
    if (!id || (has_histogram && with_histogram_.size() >= kMostMatches &&
                !with_histogram_.contains(*id))) {
      NoteUntraced(name, why.empty() ? kPastTheLimit : why);
      return std::nullopt;
    }
    if (has_histogram) with_histogram_.insert(*id);
    methods_.At(*id)->has_histogram = has_histogram;
    methods_.At(*id)->threshold_ns = threshold_ns;
    return id;
  };
  try {
    classfile::Rewritten rewritten = classfile::RewriteClass(file, kHookClass, choose);
    for (const auto& [id, why_not] : rewritten.outcomes) {
      why_not.empty() ? void(traced_.insert(id)) : NoteUntraced(methods_.At(id)->name, why_not);
    }
    if (!rewritten.bytes.empty()) rewritten_classes_.insert(class_name);
    return std::move(rewritten.bytes);
  } catch (const classfile::Unfit& why) {
    NoteUntraced(FromModifiedUtf8(internal_name), why.what());
    return "";
  }
}

void Instrumenter::Describe(Calls& calls) const {
  const std::lock_guard lock(mutex_);
  calls.untraced = untraced_;
  calls.traced_methods = std::ssize(traced_);
}

std::vector<Warning> Instrumenter::Shortfalls(JNIEnv* jni) const {
  std::vector<Warning> warnings;
  std::vector<TracePattern> unmatched;
  {
    const std::lock_guard lock(mutex_);
    for (size_t i = 0; i < patterns_.size(); ++i) {
      if (!matched_patterns_.contains(i)) unmatched.push_back(patterns_[i]);
    }
    if (has_met_limit_)
      warnings.emplace_back(
          "too_many_methods",
          "more methods match than can be traced, so those that were loaded last are not");
  }
  if (unmatched.empty()) return warnings;
  const LoadedClasses loaded(jvmti_, jni);
  for (const TracePattern& pattern : unmatched) {
    if (IsOutOfBounds(pattern.name.substr(0, pattern.name.rfind('.')))) {
      warnings.emplace_back(
          "no_traced_method",
          Quoted(pattern.Text()) + " is in a part of the JDK that is not safe to trace",
          pattern.Text());
      continue;
    }
    const std::string nearest = loaded.NearestTo(pattern.name);
    warnings.emplace_back("no_traced_method",
                          Quoted(pattern.Text()) +
                              " matches no method that has code, of the classes that were loaded" +
                              (nearest.empty() ? "" : "; the nearest is '" + nearest + "'"),
                          pattern.Text());
  }
  return warnings;
}

}  // namespace candor
