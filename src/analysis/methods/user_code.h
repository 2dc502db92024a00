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

  std::string method;
  int32_t line = 0;
  std::string called{};  // the library's method that it was in, if any
};

// How surely a frame is the user's. The page has these numbers too.
enum class Ownership : uint8_t { kNotJava, kStandard, kKnownLibrary, kUnknown, kOwn };

// Which of a profile's code is the user's: that under the prefixes or, without any, in the packages
// that its JVMs have recorded as their own. A stack is charged to the innermost of its frames that
// are most surely the user's, so any stack with a Java frame has a site.
class OwnCode {
 public:
  // A library calls such methods as `equals` back, and the user's code that uses it is the cause.
  enum class Callbacks : uint8_t { kAnswer, kArePassedOver };

  OwnCode(const Profile& profile, std::vector<std::string> prefixes,
          Callbacks callbacks = Callbacks::kAnswer);

  // The stack as far as its site; the empty one if it has no Java frame.
  StackId SiteStack(StackId stack) const { return sites_[stack]; }
  UserSite SiteOf(StackId stack) const;
  Ownership Of(FrameId frame) const { return by_frame_[frame]; }
  const std::vector<std::string>& Prefixes() const { return prefixes_; }

 private:
  const Profile& profile_;
  std::vector<std::string> prefixes_;
  std::vector<Ownership> by_frame_;
  std::vector<StackId> sites_;
};

// What the classes of one project share: `com/shop` for `com/shop/cart/Cart.add`, but
// `org/apache/kafka`. For a class without a package it is kUnnamedPackage.
std::string_view RootPackageOf(std::string_view method);
inline constexpr std::string_view kUnnamedPackage = "<unnamed>";

// Of the JDK, or of a well-known framework, server or library.
bool IsOthersCode(std::string_view method);

// Of the stack's innermost frame; empty for the empty stack.
std::string_view LeafNameOf(const Profile& profile, StackId stack);

}  // namespace candor
