#pragma once

#include <jvmti.h>

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "src/options/trace_pattern.h"
#include "src/profile/calls.h"
#include "src/profile/warning.h"
#include "src/sources/trace/loaded_classes.h"
#include "src/sources/trace/traced_methods.h"

namespace candor {

// Has the JVM replace the methods that some patterns match, in the classes that it has and in those
// that it loads, and put them back. Rewrite and Describe are for any thread; one at a time calls
// the rest.
class Instrumenter {
 public:
  // Those of `cpu=times` have no histograms, and only the limit of TracedMethods.
  static constexpr size_t kMostMatches = 2000;

  Instrumenter(jvmtiEnv* jvmti, int jdk, TracedMethods& methods)
      : jvmti_(jvmti), jdk_(jdk), methods_(methods) {}

  bool MatchTooMany(JNIEnv* jni, const std::vector<TracePattern>& patterns) const;

  void Start(JNIEnv* jni, const std::vector<TracePattern>& patterns);
  void Stop(JNIEnv* jni, bool restores);

  // For ClassFileLoadHook. Empty to leave the class alone.
  std::string Rewrite(std::string_view internal_name, bool has_boot_loader, std::string_view file);

  // These two hold until the next Start.
  void Describe(Calls& calls) const;
  std::vector<Warning> Shortfalls(JNIEnv* jni) const;

 private:
  std::vector<jclass> Matching(const LoadedClasses& loaded) const;
  void Replace(JNIEnv* jni, const std::vector<jclass>& classes, const LoadedClasses& loaded);
  void NoteUntraced(const std::string& name, std::string_view why);

  jvmtiEnv* const jvmti_;
  const int jdk_;
  TracedMethods& methods_;

  mutable std::mutex mutex_;  // never held while the JVM is called
  std::vector<TracePattern> patterns_;
  bool is_on_ = false;
  std::set<size_t> matched_patterns_;
  std::set<uint32_t> traced_;
  std::set<uint32_t> with_histogram_;
  std::set<std::string> rewritten_classes_;
  std::map<std::string, std::string> untraced_;
  bool has_met_limit_ = false;
};

}  // namespace candor
