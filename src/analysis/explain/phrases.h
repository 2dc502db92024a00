#pragma once

#include <string>
#include <string_view>

#include "src/analysis/explain/case.h"

namespace candor {

// The parts that findings are made of.

// What the collector's work, and its pauses, are a cause under.
inline constexpr const char* kCollectorCause = "the collector";

// `Ledger.flush`, for `com/shop/Ledger.flush`.
std::string Short(std::string_view method);
// `Ledger.flush:120`
std::string PlaceOf(const UserSite& site);
// `Ledger.flush:120, in FileChannel.force`
std::string PlaceAndCall(const UserSite& site);
std::string BytesText(double bytes);
std::string ThreadsText(const Case& of, const Load& load);  // "6 threads"
// " (±3%)", of the amount itself; empty if it was not sampled.
std::string MarginOf(const Tally& tally);
// "41 s (±3%)"
std::string TimeText(const Load& load);
// "0.84 cores, 61% (±3) of the program's CPU time"
std::string CpuText(const Case& of, const Load& load);

// Gives the finding the spot as its cause, its proof and its first stack.
Finding At(const Case& of, Event event, const Spot& spot, Finding finding);

// A finding on some of the program's CPU time, which matters from that share and so many cores on.
struct CpuBar {
  double share, cores;
};
bool Clears(const Case& of, const Load& load, CpuBar bar);
// The lower bar of a note, for which the recording's length need not be known.
bool IsWorthANote(const Case& of, const Load& load);
std::map<std::string, double> CpuFigures(const Case& of, const Load& load);

}  // namespace candor
