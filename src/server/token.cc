#include "src/server/token.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "src/options/text.h"

namespace candor {

std::string ReadToken(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  std::array<char, 1025> text{};
  const size_t size = file ? std::fread(text.data(), 1, text.size(), file.get()) : 0;
  if (!file || std::ferror(file.get()) != 0) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot read tokenfile " + Quoted(path));
  }
  const std::string_view token = Trim({text.data(), size});
  if (token.empty() || size == text.size() ||
      std::ranges::any_of(token, [](unsigned char byte) { return byte <= ' '; })) {
    throw std::runtime_error("tokenfile " + Quoted(path) +
                             " must hold one word of at most 1,024 bytes, in ASCII or UTF-8");
  }
  return std::string(token);
}

bool IsSameSecret(std::string_view given, std::string_view secret) {
  size_t difference = given.size() ^ secret.size();
  for (size_t i = 0; i < given.size(); ++i) {
    difference |= static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

}  // namespace candor
