// qemu delivers signals only between runs of instructions, so it rarely stops in these places.

#include "src/arch/aarch64/instructions.h"

#include <gmock/gmock.h>

#include <utility>
#include <vector>

namespace candor::arch {
namespace {

using testing::ElementsAre;
using testing::Pair;

constexpr uint32_t kNop = 0xd503201f;
constexpr uint32_t kReturn = 0xd65f03c0;
constexpr uint32_t kCallX8 = 0xd63f0100;

class Code {
 public:
  explicit Code(const std::vector<uint32_t>& words) : size_(words.size()) {
    words_.insert(words_.end(), words.begin(), words.end());
    words_.push_back(kCallX8);
  }

  uintptr_t At(size_t index) const { return reinterpret_cast<uintptr_t>(&words_[kLead + index]); }

  // The frame's size, and whether it has the record, before each instruction and after the last.
  template <typename Judge>
  std::vector<std::pair<size_t, bool>> Frames(Judge judge) const {
    std::vector<std::pair<size_t, bool>> frames;
    for (size_t i = 0; i <= size_; ++i) {
      const FrameSoFar frame = judge(At(i));
      frames.emplace_back(frame.size, frame.has_record);
    }
    return frames;
  }

 private:
  static constexpr size_t kLead = 16;
  std::vector<uint32_t> words_ = std::vector(kLead, kNop);
  size_t size_;
};

auto InPrologue(const std::vector<uint32_t>& words, size_t frame_size) {
  const Code code(words);
  return code.Frames([&](uintptr_t pc) { return FrameAfter({code.At(0), pc}, frame_size); });
}

auto InEpilogue(const std::vector<uint32_t>& words, size_t frame_size) {
  auto frames = Code(words).Frames([&](uintptr_t pc) { return FrameLeftAt(pc, frame_size); });
  frames.pop_back();
  return frames;
}

TEST(Aarch64, APrologueIsFollowedInstructionByInstruction) {
  // sub x9, sp, #0x14000; str xzr, [x9]; sub sp, sp, #48; stp x29, x30, [sp, #32]
  EXPECT_THAT(
      InPrologue({0xd14053e9, 0xf900013f, 0xd100c3ff, 0xa9027bfd}, 48),
      ElementsAre(Pair(0, false), Pair(0, false), Pair(0, false), Pair(48, false), Pair(48, true)));
  // stp x29, x30, [sp, #-16]!; mov x29, sp; sub sp, sp, #1008
  EXPECT_THAT(InPrologue({0xa9bf7bfd, 0x910003fd, 0xd10fc3ff}, 1024),
              ElementsAre(Pair(0, false), Pair(16, true), Pair(16, true), Pair(1024, true)));
  // stp x29, x30, [sp, #-16]!; sub sp, sp, x8
  EXPECT_THAT(InPrologue({0xa9bf7bfd, 0xcb2863ff}, 8192),
              ElementsAre(Pair(0, false), Pair(16, true), Pair(8192, true)));
}

TEST(Aarch64, AnEpilogueIsFollowedInstructionByInstruction) {
  // add x0, x0, #1; ldp x29, x30, [sp, #32]; add sp, sp, #48; ldr x8, [x28, #832]; cmp sp, x8; b.hi
  EXPECT_THAT(
      InEpilogue({0x91000400, 0xa9427bfd, 0x9100c3ff, 0xf941a388, 0xeb2863ff, 0x54000048, kReturn},
                 48),
      ElementsAre(Pair(48, true), Pair(48, true), Pair(48, false), Pair(0, false), Pair(0, false),
                  Pair(0, false), Pair(0, false)));
  // add sp, sp, #1008; ldp x29, x30, [sp], #16
  EXPECT_THAT(InEpilogue({0x910fc3ff, 0xa8c17bfd, kReturn}, 1024),
              ElementsAre(Pair(1024, true), Pair(16, true), Pair(0, false)));
}

TEST(Aarch64, ACallsTargetIsFoundIfTheCodeHoldsIt) {
  const auto target_of = [](const Code& code, size_t end) {
    return CallBefore(code.At(end)).value_or(Call{1, false}).target;
  };
  // mov x8, #0x5678; movk x8, #0x1234, lsl #16; movk x8, #0xffff, lsl #32; stp xzr, x9, [sp, #-16]!
  EXPECT_EQ(target_of(Code({0xd28acf08, 0xf2a24688, 0xf2dfffe8, 0xa9bf27ff, kCallX8}), 5),
            0xffff12345678);
  // adrp x8, this page; add x8, x8, #0x40
  const Code far({0x90000008, 0x91010108, kCallX8});
  EXPECT_EQ(target_of(far, 3), far.At(0) / 4096 * 4096 + 0x40);
  // mov x8, #0x5678; ldr x8, [x12, #64]
  EXPECT_EQ(target_of(Code({0xd28acf08, 0xf9402188, kCallX8}), 3), 0);
  const Code near({kNop, kNop, 0x97fffffe});  // bl .-8
  EXPECT_EQ(target_of(near, 3), near.At(0));
  EXPECT_FALSE(CallBefore(near.At(2)));
}

TEST(Aarch64, AnEntryOfALinkageTableHasNoFrame) {
  const std::vector<uint32_t> words = {kNop, 0x90000010, 0xf9400a11, 0x91004210, 0xd61f0220, kNop};
  const auto read = [&](uint64_t at, uint32_t) {
    return at / 4 < words.size() ? std::optional(words[at / 4]) : std::nullopt;
  };
  for (const uint64_t offset : {4, 8, 12, 16}) EXPECT_EQ(StartOfFrameless(offset, read), 4);
  for (const uint64_t offset : {0, 20}) EXPECT_EQ(StartOfFrameless(offset, read), std::nullopt);
}

TEST(Aarch64, APairThatACallerIsAboutToPopIsSeenPastFillers) {
  EXPECT_EQ(BytesAboutToBePopped(Code({kNop, 0xf280001f, 0xf280001f, 0x910043ff}).At(0)), 16);
  EXPECT_EQ(BytesAboutToBePopped(Code({0xa8c133e8}).At(0)), 16);
  EXPECT_EQ(BytesAboutToBePopped(Code({0x9100c3ff}).At(0)), 0);
}

}  // namespace
}  // namespace candor::arch
