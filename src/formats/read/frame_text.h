#pragma once

#include <optional>
#include <string_view>

#include "src/profile/profile.h"

// What other tools' frame names say, by their conventions.
namespace candor {

inline constexpr size_t kNowhere = std::string_view::npos;

struct FrameParts {
  std::string_view name;
  int32_t line = 0;
  FrameKind kind = FrameKind::kJava;
};

// Takes `NAME[:LINE][_[K]]` apart. Without a suffix, the kind is guessed from the name.
FrameParts ParseFrame(std::string_view text);

// `[NAME tid=N]` or `[tid=N]`.
std::optional<Thread> ParseThread(std::string_view text);

// Whether a leaf names a class. Some do only perhaps: `main.Work` is also a function in Go.
enum class ClassLook : uint8_t { kNo, kPerhaps, kYes };
ClassLook LooksLikeClass(std::string_view name);

}  // namespace candor
