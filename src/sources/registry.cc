#include "src/sources/registry.h"

#include <array>

#include "src/sources/cpu/counter_source.h"

namespace candor {

// clang-format off
constexpr auto kRegistry = std::to_array<SourceMaker>({
    MakeSource<class CpuSource>,
    MakeSource<class WallSource>,
    MakeSource<class LiveSource>,
    MakeSource<class AllocSource>,
    MakeSource<class LockSource>,
    MakeSource<class TraceSource>,
    MakeSource<class PinnedSource>,
    MakeSource<class HolderSource>,
    MakeSource<class NativeMemSource>,
    MakeSource<class NativeLiveSource>,
    MakeSource<class IoSource>,
    MakeSource<class ExceptionSource>,
    MakeSource<class SafepointSource>,
    MakeCounter<0>, MakeCounter<1>, MakeCounter<2>, MakeCounter<3>, MakeCounter<4>, MakeCounter<5>,
    // A new event's line goes here.
});
// clang-format on

std::span<const SourceMaker> SourceRegistry() { return kRegistry; }

}  // namespace candor
