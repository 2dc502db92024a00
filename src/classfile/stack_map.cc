#include "src/classfile/stack_map.h"

namespace candor::classfile {
namespace {

// The first byte of a frame.
enum FrameForm : uint8_t {
  kOneItem = 64,
  kReserved = 128,
  kOneItemFarAway = 247,
  kSameFarAway = 251,  // those below drop locals, and those above add some
  kFull = 255,
};

}  // namespace

void StackMap::Begin(std::string_view receiver, bool is_constructor, std::string_view descriptor) {
  if (is_constructor) {
    locals_.push_back({Tag::kUninitializedThis});
  } else if (!receiver.empty()) {
    locals_.push_back({Tag::kObject, 0, receiver});
  }
  RequireSound(descriptor.starts_with('('));
  for (descriptor.remove_prefix(1); !descriptor.starts_with(')');) {
    size_t last = descriptor.find_first_not_of('[');
    if (last != std::string_view::npos && descriptor[last] == 'L') last = descriptor.find(';');
    RequireSound(last != std::string_view::npos);
    const std::string_view type = descriptor.substr(0, last + 1);
    descriptor.remove_prefix(type.size());
    if (type.size() > 1) {
      locals_.push_back({Tag::kObject, 0, type[0] == 'L' ? type.substr(1, last - 1) : type});
    } else {
      locals_.push_back({type == "J"   ? Tag::kLong
                         : type == "D" ? Tag::kDouble
                         : type == "F" ? Tag::kFloat
                                       : Tag::kInt});
    }
  }
}

void StackMap::ReadTypes(Reader& in, size_t count, const std::function<size_t(int64_t)>& moved,
                         std::vector<Type>& types) {
  for (; count > 0; --count) {
    Type& type = types.emplace_back(Type{static_cast<Tag>(in.U1())});
    RequireSound(type.tag <= Tag::kUninitialized);
    if (type.tag == Tag::kObject) type.value = in.U2();
    if (type.tag == Tag::kUninitialized) type.value = static_cast<uint16_t>(moved(in.U2()));
  }
}

void StackMap::Copy(std::string_view table, const std::function<size_t(int64_t)>& moved,
                    size_t constructed_at) {
  Reader in(table);
  int64_t place = -1;
  for (size_t left = in.U2(); left > 0; --left) {
    const uint8_t form = in.U1();
    RequireSound(form < kReserved || form >= kOneItemFarAway);
    place += 1 + (form < kReserved ? form % kOneItem : in.U2());
    std::vector<Type> stack;
    if (form == kFull) {
      locals_.clear();
      ReadTypes(in, in.U2(), moved, locals_);
      ReadTypes(in, in.U2(), moved, stack);
    } else if (form > kSameFarAway) {
      ReadTypes(in, form - kSameFarAway, moved, locals_);
    } else if (form > kOneItemFarAway) {
      const size_t dropped = kSameFarAway - form;
      RequireSound(dropped <= locals_.size());
      locals_.resize(locals_.size() - dropped);
    } else if (form >= kOneItem) {
      ReadTypes(in, 1, moved, stack);
    }
    const bool is_unfinished = !locals_.empty() && locals_[0].tag == Tag::kUninitializedThis;
    if (is_unfinished != (place < static_cast<int64_t>(constructed_at)))
      throw Unfit("is a constructor of an unusual shape");
    Write(moved(place), stack, count_ > 0 && (form <= kOneItemFarAway || form == kSameFarAway));
  }
}

void StackMap::AddHandler(size_t place, bool is_under_construction) {
  locals_.assign(is_under_construction ? 1 : 0, {Tag::kUninitializedThis});
  Write(place, {{Tag::kObject, 0, "java/lang/Throwable"}}, false);
}

void StackMap::WriteTypes(const std::vector<Type>& types) {
  for (const Type& type : types) {
    frames_.U1(static_cast<uint8_t>(type.tag));
    if (type.tag >= Tag::kObject)
      frames_.U2(type.name.empty() ? type.value : pool_.Class(type.name));
  }
}

void StackMap::Write(size_t place, const std::vector<Type>& stack, bool has_same_locals) {
  constexpr size_t kLargestTable = 1 << 20;
  if (frames_.bytes.size() > kLargestTable) throw Unfit("is too large");
  RequireSound(place >= next_place_);
  const size_t distance = place - next_place_;
  next_place_ = place + 1;
  ++count_;
  if (has_same_locals) {
    frames_.U1(stack.empty() ? kSameFarAway : kOneItemFarAway).U2(distance);
    return WriteTypes(stack);
  }
  size_t slots = 0;
  for (const Type& type : locals_)
    slots += type.tag == Tag::kLong || type.tag == Tag::kDouble ? 2 : 1;
  RequireSound(slots <= new_local_);
  frames_.U1(kFull).U2(distance).U2(locals_.size() + new_local_ - slots + 1);
  WriteTypes(locals_);
  frames_.Raw(std::string(new_local_ - slots, static_cast<char>(Tag::kTop)));
  WriteTypes({{Tag::kInt}});
  frames_.U2(stack.size());
  WriteTypes(stack);
}

}  // namespace candor::classfile
