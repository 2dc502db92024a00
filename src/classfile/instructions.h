#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace candor::classfile {

// Those that the rewriter reads or writes.
enum Opcode : uint8_t {
  kSipush = 17,
  kIload = 21,
  kIload0 = 26,
  kAload0 = 42,
  kIstore = 54,
  kAstore = 58,
  kIstore0 = 59,
  kAstore0 = 75,
  kIinc = 132,
  kIfeq = 153,
  kIfgt = 157,
  kJsr = 168,
  kTableswitch = 170,
  kLookupswitch = 171,
  kIreturn = 172,
  kReturn = 177,
  kPutfield = 181,
  kInvokespecial = 183,
  kInvokestatic = 184,
  kNew = 187,
  kAthrow = 191,
  kWide = 196,
  kIfnull = 198,
  kIfnonnull = 199,
  kGotoW = 200,
  kJsrW = 201,
};

struct Instruction {
  Opcode Op() const { return static_cast<Opcode>(bytes[0]); }
  bool IsReturn() const { return Op() >= kIreturn && Op() <= kReturn; }
  bool IsSwitch() const { return Op() == kTableswitch || Op() == kLookupswitch; }
  bool StoresLocalZero() const;

  // With the padding that a switch needs at that place.
  size_t SizeAt(size_t place) const;
  // A switch's numbers, after its padding.
  std::string_view Table() const;

  size_t at;
  std::string_view bytes;
  std::vector<int64_t> targets{};  // of a jump; a switch's default comes first
};

// Throws Unfit.
std::vector<Instruction> ReadInstructions(std::string_view code);

}  // namespace candor::classfile
