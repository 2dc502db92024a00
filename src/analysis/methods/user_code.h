#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/profile/profile.h"

namespace candor {

// Where a stack leaves the user's own code.
struct UserSite {
  auto operator<=>(const UserSite&) const = default;  // NOLINT(modernize-use-nullptr)

  // `Ledger.flush:120`
  std::string Place() const { return line > 0 ? method + ":" + std::to_string(line) : method; }

  std::string method;  // the innermost of the user's; without any, the innermost of Java's
  int32_t line = 0;
  std::string called{};  // the library's method that it was in, if any
};

// The user's code is that under the prefixes or, without any, all but the standard library.
bool IsUserCode(std::string_view method, const std::vector<std::string>& prefixes);

// Empty if it has no Java frame.
UserSite UserSiteOf(const Profile& profile, StackId stack,
                    const std::vector<std::string>& prefixes = {});

// Of the stack's innermost frame; empty for the empty stack.
std::string_view LeafNameOf(const Profile& profile, StackId stack);

}  // namespace candor
