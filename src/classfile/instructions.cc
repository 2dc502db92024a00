#include "src/classfile/instructions.h"

#include "src/classfile/bytes.h"

namespace candor::classfile {
namespace {

// By opcode, 32 to a line; zero where the size varies.
constexpr std::string_view kSizes =
    "11111111111111112323322222111111"
    "11111111111111111111112222211111"
    "11111111111111111111111111111111"
    "11111111111111111111111111111111"
    "11113111111111111111111113333333"
    "33333333320011111133333335532311"
    "3311043355";
static_assert(kSizes.size() == kJsrW + 1);

size_t PaddingAt(size_t place) { return 3 - place % 4; }

void ReadSwitch(Opcode op, Reader& in, Instruction& instruction) {
  const auto number = [&] { return int64_t{static_cast<int32_t>(in.U4())}; };
  const auto add_target = [&] {
    instruction.targets.push_back(static_cast<int64_t>(instruction.at) + number());
  };
  in.Take(PaddingAt(instruction.at));
  add_target();
  const int64_t first = number();
  const int64_t cases = op == kTableswitch ? number() - first + 1 : first;
  RequireSound(cases >= 0);
  for (int64_t i = 0; i < cases; ++i) {
    if (op == kLookupswitch) number();
    add_target();
  }
}

}  // namespace

bool Instruction::StoresLocalZero() const {
  Reader in(bytes);
  const bool is_wide = in.U1() == kWide;
  const uint8_t op = is_wide ? in.U1() : static_cast<uint8_t>(Op());
  if (op >= kIstore && op <= kAstore) return (is_wide ? in.U2() : in.U1()) == 0;
  return op >= kIstore0 && op <= kAstore0 && (op - kIstore0) % 4 == 0;
}

size_t Instruction::SizeAt(size_t place) const {
  return IsSwitch() ? 1 + PaddingAt(place) + Table().size() : bytes.size();
}

std::string_view Instruction::Table() const { return bytes.substr(1 + PaddingAt(at)); }

std::vector<Instruction> ReadInstructions(std::string_view code) {
  std::vector<Instruction> all;
  for (Reader in(code); !in.Rest().empty();) {
    const std::string_view start = in.Rest();
    Instruction& next = all.emplace_back(Instruction{code.size() - start.size(), {}});
    const auto here = static_cast<int64_t>(next.at);
    const auto op = static_cast<Opcode>(in.U1());
    if (op >= kSizes.size()) throw Unfit("has an instruction that is unknown");
    if (op == kTableswitch || op == kLookupswitch) {
      ReadSwitch(op, in, next);
    } else if (op == kWide) {
      in.Take(in.U1() == kIinc ? 4 : 2);
    } else if ((op >= kIfeq && op <= kJsr) || op == kIfnull || op == kIfnonnull) {
      next.targets = {here + static_cast<int16_t>(in.U2())};
    } else if (op == kGotoW || op == kJsrW) {
      next.targets = {here + static_cast<int32_t>(in.U4())};
    } else {
      in.Take(kSizes[op] - '1');
    }
    next.bytes = in.Since(start);
  }
  return all;
}

}  // namespace candor::classfile
