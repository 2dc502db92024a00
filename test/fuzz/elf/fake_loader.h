#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// Stands in for the dynamic loader, which would run the input's code. The Makefile links this in
// place of src/native/loader.cc, so that the input is the only library.
namespace candor {

// Copies the file's segments to where its headers say, and returns the memory that they are in.
// That is empty if a loader could not, or if they need over 256 KiB.
std::span<const char> LoadAsOnlyLibrary(std::string_view file);

}  // namespace candor
