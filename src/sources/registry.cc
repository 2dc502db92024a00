#include "src/sources/registry.h"

#include <array>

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
    // A new event's line goes here.
});
// clang-format on

std::span<const SourceMaker> SourceRegistry() { return kRegistry; }

}  // namespace candor
