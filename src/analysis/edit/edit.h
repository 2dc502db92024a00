#pragma once

#include <functional>
#include <string_view>

#include "src/profile/ledger_sum.h"
#include "src/profile/profile.h"

// Makes profiles from profiles. Errors are std::runtime_error, in one line.
namespace candor {

// Adds `other` to `into`, which may be empty and is unchanged by an error. Ledgers add up, but the
// files of one recording's several events count its duration and cost once. Collapsed stacks have
// no unit, so they merge only with their like or with another event.
void Merge(Profile& into, const Profile& other);

// The same for a caller who knows what `other` is to `into`.
void Merge(Profile& into, const Profile& other, Relation relation);

// Keeps the samples that have a function or thread name that `include` accepts, and none that
// `exclude` accepts. Either may be empty. The ledger stays the whole profile's, and gains a
// warning that says how much was left out.
Profile Filter(const Profile& profile, const std::function<bool(std::string_view)>& include,
               const std::function<bool(std::string_view)>& exclude);

// The same for the samples that `keeps`, which is given each one's index.
Profile Filter(const Profile& profile, const std::function<bool(size_t)>& keeps);

// The same for the JVMs that `keeps`. The others are no longer listed.
Profile FilterJvms(const Profile& profile, const std::function<bool(const Jvm&)>& keeps);

// What was sampled from one time, since 1970, until just before another. The ledger is counted
// anew, but has no meters. Spans, waits for locks and wall samples are cut where they cross an
// end, and a gauge is kept whole. Throws if the profile has no timeline.
Profile Slice(const Profile& profile, int64_t from_ns, int64_t to_ns);

// Adds up the threads of each JVM, and has no timeline. A sample without frames keeps its thread's
// name.
Profile WithoutThreads(const Profile& profile);

// Turns each stack over, so that its leaf is its root.
Profile Reverse(const Profile& profile);

}  // namespace candor
