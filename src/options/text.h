#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Helpers for reading what people type. ASCII only, whatever the locale.
namespace candor {

// Without the white space around it, or the byte order mark that Windows tools put before it.
std::string_view Trim(std::string_view text);
std::string Lower(std::string_view text);

// What is before and after the first of the separators, both trimmed.
std::pair<std::string_view, std::string_view> Cut(std::string_view text,
                                                  std::string_view separators);

// The trimmed parts that are not empty.
std::vector<std::string_view> Split(std::string_view text, std::string_view separators);

// For a message: in quotes, harmless on a terminal, and cut short if it is long.
std::string Quoted(std::string_view text);

// The candidate that takes the fewest edits to reach, whatever the case.
std::string_view Nearest(std::string_view word, const std::vector<std::string_view>& candidates);

}  // namespace candor
