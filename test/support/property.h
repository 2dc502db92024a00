#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <initializer_list>
#include <string>
#include <vector>

namespace candor {

// Checks a RapidCheck property from a fixed seed, unless RC_PARAMS gives another.
template <typename Property>
void ExpectProperty(Property property) {
  setenv("RC_PARAMS", "seed=20261225 max_success=300", 0);
  EXPECT_TRUE(rc::check(property));
}

inline std::string AnyOf(std::initializer_list<const char*> choices) {
  return *rc::gen::elementOf(std::vector<std::string>(choices.begin(), choices.end()));
}

// The pieces in any order and number, with arbitrary bytes among them.
inline std::string AnyMixOf(std::initializer_list<const char*> pieces) {
  std::string text;
  for (int left = *rc::gen::inRange(0, 12); left > 0; --left) {
    text += *rc::gen::inRange(0, 8) == 1 ? *rc::gen::arbitrary<std::string>() : AnyOf(pieces);
  }
  return text;
}

inline std::string InAnyCase(std::string text) {
  for (char& letter : text) {
    if (letter >= 'a' && letter <= 'z' && *rc::gen::arbitrary<bool>()) letter -= 'a' - 'A';
  }
  return text;
}

}  // namespace candor
