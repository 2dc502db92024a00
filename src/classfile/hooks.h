#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What a rewritten method calls. They are static methods of one class, and it runs as if it were:
//
//   int token = enter(Thread.currentThread(), high, low);
//   try {
//     ...
//     exit(Thread.currentThread(), token);  // before each return
//   } catch (Throwable any) {
//     threw(Thread.currentThread(), token);
//     throw any;
//   }
//
// No handler can cover a constructor's call of `super` or `this`. So unless that is Object's, the
// constructor says so when it enters, and calls `constructed` once it is past it.
namespace candor::classfile {

inline constexpr std::string_view kEnter = "enter";
inline constexpr std::string_view kEnterType = "(Ljava/lang/Thread;II)I";
inline constexpr std::string_view kExit = "exit";
inline constexpr std::string_view kThrew = "threw";
inline constexpr std::string_view kConstructed = "constructed";
inline constexpr std::string_view kTokenHookType = "(Ljava/lang/Thread;I)V";

// In two operands of instructions: a constant for each method would fill the pool, which the JVM
// merges with the earlier ones each time that it replaces a class.
struct Entry {
  static Entry From(int32_t high, int32_t low) {
    return {static_cast<uint32_t>(high) >> 1 << 15 | static_cast<uint32_t>(low), (high & 1) != 0};
  }
  uint32_t High() const { return id >> 15 << 1 | (awaits_super ? 1 : 0); }
  uint32_t Low() const { return id & 0x7fff; }

  uint32_t id;  // below 2^29
  bool awaits_super;
};

// A class with these as native methods. For measuring their cost, `static void repeat(int times)`
// calls an empty method that has them, with that id.
std::string HookClass(std::string_view name, uint32_t probe_id);

}  // namespace candor::classfile
