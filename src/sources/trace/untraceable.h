#pragma once

#include <string_view>

#include "src/classfile/class_rewriter.h"

// What Candor leaves alone. Classes are spelled with dots. Pure.
namespace candor {

inline constexpr std::string_view kHookClass = "java/lang/CandorTrace";

// Such a class is never handed back to the JVM, and none of its methods counts as a match.
bool IsOutOfBounds(std::string_view class_name);

// Whether `cpu=times` passes over it.
bool IsOfTheJdk(std::string_view class_name, bool has_boot_loader);

// In words that follow "it"; empty if it can be traced.
std::string_view WhyUntraceable(std::string_view class_name, const classfile::Method& method,
                                int jdk);

}  // namespace candor
