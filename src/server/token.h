#pragma once

#include <string>
#include <string_view>

// The secret that lets a client in.
namespace candor {

// The one word in the file.
std::string ReadToken(const std::string& path);

// Takes as long whichever byte differs. `secret` is not empty.
bool IsSameSecret(std::string_view given, std::string_view secret);

}  // namespace candor
