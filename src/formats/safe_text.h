#pragma once

#include <string>
#include <string_view>

namespace candor {

// Valid UTF-8 on one line, with nothing that a terminal would act on: broken sequences become
// U+FFFD, and control characters and line separators become `_`.
std::string SafeText(std::string_view text);

}  // namespace candor
