#include "src/classfile/code_rewriter.h"

#include <algorithm>
#include <vector>

#include "src/classfile/hooks.h"
#include "src/classfile/instructions.h"
#include "src/classfile/stack_map.h"

namespace candor::classfile {
namespace {

constexpr uint16_t kFirstVersionWithStackMaps = 50;
constexpr size_t kLargestCompiledByHotSpot = 8000;

void RequireUsualConstructor(bool holds) {
  if (!holds) throw Unfit("is a constructor of an unusual shape");
}

void RequireRoom(bool holds) {
  if (!holds) throw Unfit("is too large");
}

class CodeRewriter {
 public:
  CodeRewriter(std::string_view attribute, Holder& holder, const Method& method)
      : holder_(holder), method_(method), in_(attribute) {
    max_stack_ = in_.U2();
    token_ = in_.U2();
    old_code_ = in_.Take(in_.U4());
    RequireSound(!old_code_.empty() && old_code_.size() <= UINT16_MAX);
    instructions_ = ReadInstructions(old_code_);
    for (size_t left = in_.U2(); left > 0; --left)
      handlers_.push_back({in_.U2(), in_.U2(), in_.U2(), in_.U2()});
  }

  std::string Rewrite(uint32_t id) {
    constexpr size_t kStackForHooks = 3;
    RequireRoom(token_ < UINT16_MAX && max_stack_ + kStackForHooks <= UINT16_MAX);
    if (method_.name == "<init>") FindSuperCall();
    WriteEntry({id, awaits_super_});
    LayOut();
    for (const Instruction& instruction : instructions_) Write(instruction);
    AddHandlers();
    RequireRoom(code_.bytes.size() <= UINT16_MAX && handlers_.size() <= UINT16_MAX);
    if (old_code_.size() <= kLargestCompiledByHotSpot &&
        code_.bytes.size() > kLargestCompiledByHotSpot) {
      throw Unfit("would become too large for the JIT to compile");
    }

    Writer out;
    out.U2(max_stack_ + kStackForHooks).U2(token_ + 1).U4(code_.bytes.size()).Raw(code_.bytes);
    out.U2(handlers_.size());
    for (const Handler& handler : handlers_)
      out.U2(handler.start).U2(handler.end).U2(handler.target).U2(handler.type);
    WriteAttributes(out);
    return std::move(out.bytes);
  }

 private:
  struct Handler {
    size_t start, end, target;
    uint16_t type;
  };

  // Compilers pair each `new` with a later call of a constructor, which leaves one call over.
  void FindSuperCall() {
    int unfinished = 0;
    for (const Instruction& instruction : instructions_) {
      RequireUsualConstructor(super_call_ != nullptr || !instruction.StoresLocalZero());
      unfinished += instruction.Op() == kNew ? 1 : 0;
      if (instruction.Op() != kInvokespecial) continue;
      const auto [type, name] = holder_.pool.MethodAt(Reader(instruction.bytes.substr(1)).U2());
      if (name != "<init>" || --unfinished >= 0) continue;
      RequireUsualConstructor(super_call_ == nullptr && instruction.at > 0 &&
                              (type == holder_.name || type == holder_.super_name));
      super_call_ = &instruction;
      awaits_super_ = type != "java/lang/Object";
      unfinished = 0;
    }
    RequireUsualConstructor(super_call_ != nullptr && super_call_ != &instructions_.back());
    const auto is_before = [&](int64_t at) { return at <= static_cast<int64_t>(super_call_->at); };
    for (const Instruction& instruction : instructions_) {
      for (const int64_t target : instruction.targets)
        RequireUsualConstructor(is_before(target) == (&instruction < super_call_));
    }
    for (const Handler& handler : handlers_) {
      const bool is_early = handler.target <= super_call_->at;
      RequireUsualConstructor(is_early ? handler.end <= super_call_->at
                                       : handler.start > super_call_->at);
    }
  }

  void PushThread(Writer& out) {
    out.U1(kInvokestatic);
    out.U2(holder_.pool.Method("java/lang/Thread", "currentThread", "()Ljava/lang/Thread;"));
  }

  void AccessToken(Opcode op, Writer& out) const {
    token_ <= UINT8_MAX ? out.U1(op).U1(token_) : out.U1(kWide).U1(op).U2(token_);
  }

  void WriteEntry(Entry entry) {
    PushThread(code_);
    code_.U1(kSipush).U2(entry.High()).U1(kSipush).U2(entry.Low());
    code_.U1(kInvokestatic).U2(holder_.pool.Method(holder_.hook_class, kEnter, kEnterType));
    AccessToken(kIstore, code_);
  }

  std::string CallOf(std::string_view hook) {
    Writer out;
    PushThread(out);
    AccessToken(kIload, out);
    return out.U1(kInvokestatic)
        .U2(holder_.pool.Method(holder_.hook_class, hook, kTokenHookType))
        .bytes;
  }

  bool IsFollowedByHook(const Instruction& one) const {
    return &one == super_call_ && awaits_super_;
  }

  // A jump to a return lands on the hook before it.
  void LayOut() {
    exit_call_ = CallOf(kExit);
    places_.assign(old_code_.size() + 1, 0);
    size_t place = code_.bytes.size();
    for (const Instruction& instruction : instructions_) {
      places_[instruction.at] = place;
      place += instruction.SizeAt(place);
      if (instruction.IsReturn() || IsFollowedByHook(instruction)) place += exit_call_.size();
    }
    places_.back() = place;
  }

  bool IsPlace(int64_t old_place) const {
    return old_place >= 0 && old_place < std::ssize(places_) && places_[old_place] != 0;
  }

  size_t Moved(int64_t old_place) const {
    RequireSound(IsPlace(old_place));
    return places_[old_place];
  }

  void Write(const Instruction& instruction) {
    if (instruction.IsReturn()) code_.Raw(exit_call_);
    const size_t here = code_.bytes.size();
    auto target = instruction.targets.begin();
    const auto next_jump = [&] { return static_cast<int64_t>(Moved(*target++) - here); };
    if (instruction.targets.empty()) {
      code_.Raw(instruction.bytes);
    } else if (instruction.IsSwitch()) {
      Reader table(instruction.Table());
      const bool has_keys = instruction.Op() == kLookupswitch;
      code_.U1(instruction.Op());
      while (code_.bytes.size() % 4 != 0) code_.U1(0);
      table.U4();
      code_.U4(next_jump()).Raw(table.Take(has_keys ? 4 : 8));
      while (target != instruction.targets.end()) {
        code_.Raw(table.Take(has_keys ? 4 : 0)).U4(next_jump());
        table.U4();
      }
    } else if (instruction.Op() == kGotoW || instruction.Op() == kJsrW) {
      code_.U1(instruction.Op()).U4(next_jump());
    } else {
      const int64_t jump = next_jump();
      RequireRoom(jump >= INT16_MIN && jump <= INT16_MAX);
      code_.U1(instruction.Op()).U2(jump);
    }
    if (IsFollowedByHook(instruction)) code_.Raw(CallOf(kConstructed));
  }

  // Ours come last, so that they get only what the method does not catch.
  void AddHandlers() {
    for (Handler& handler : handlers_) {
      for (size_t* const place : {&handler.start, &handler.end, &handler.target})
        *place = Moved(static_cast<int64_t>(*place));
    }
    const auto add = [&](size_t start, size_t end) {
      handlers_.push_back({start, end, code_.bytes.size(), 0});
      code_.Raw(CallOf(kThrew)).U1(kAthrow);
    };
    size_t start = places_.front();
    if (super_call_ != nullptr) {
      add(start, places_[super_call_->at]);
      start = places_[super_call_->at] + super_call_->bytes.size();
    }
    add(start, places_.back());
  }

  // The entry hook belongs to the first line, and to the parameters' scope. The JVM lets a line
  // begin within an instruction.
  size_t MovedStart(int64_t old_place) const {
    if (old_place == 0) return 0;
    while (old_place < std::ssize(old_code_) && !IsPlace(old_place)) ++old_place;
    return Moved(old_place);
  }

  std::string MovedTable(std::string_view table, bool is_of_variables) const {
    Reader in(table);
    Writer out;
    size_t left = in.U2();
    for (out.U2(left); left > 0; --left) {
      const int64_t start = in.U2();
      out.U2(MovedStart(start));
      if (is_of_variables) out.U2(MovedStart(start + in.U2()) - MovedStart(start));
      out.Raw(in.Take(is_of_variables ? 6 : 2));
    }
    return std::move(out.bytes);
  }

  std::string MovedFrames(std::string_view table) {
    StackMap frames(holder_.pool, token_);
    frames.Begin((method_.access & kStatic) != 0 ? "" : holder_.name, super_call_ != nullptr,
                 method_.descriptor);
    if (!table.empty()) {
      frames.Copy(
          table, [&](int64_t place) { return Moved(place); },
          super_call_ != nullptr ? super_call_->at + 1 : 0);
    }
    if (super_call_ != nullptr) frames.AddHandler(handlers_[handlers_.size() - 2].target, true);
    frames.AddHandler(handlers_.back().target, false);
    return frames.Table();
  }

  // Any others name places in the code too, and the JVM reads none of them.
  void WriteAttributes(Writer& out) {
    Writer kept;
    size_t count = 0;
    std::string_view frames;
    for (size_t left = in_.U2(); left > 0; --left) {
      const uint16_t constant = in_.U2();
      const std::string_view name = holder_.pool.TextAt(constant);
      const std::string_view body = in_.Take(in_.U4());
      if (name == "StackMapTable") frames = body;
      const bool is_of_variables = name == "LocalVariableTable" || name == "LocalVariableTypeTable";
      if (!is_of_variables && name != "LineNumberTable") continue;
      kept.Attribute(constant, MovedTable(body, is_of_variables));
      ++count;
    }
    if (holder_.version >= kFirstVersionWithStackMaps) {
      kept.Attribute(holder_.pool.Text("StackMapTable"), MovedFrames(frames));
      ++count;
    }
    out.U2(count).Raw(kept.bytes);
  }

  Holder& holder_;
  const Method& method_;
  Reader in_;
  size_t max_stack_ = 0;
  uint16_t token_ = 0;  // the new local
  std::string_view old_code_;
  std::vector<Instruction> instructions_;
  std::vector<Handler> handlers_;
  const Instruction* super_call_ = nullptr;
  bool awaits_super_ = false;
  std::string exit_call_;
  std::vector<size_t> places_;  // new ones by old ones; zero within an instruction
  Writer code_;
};

}  // namespace

std::string RewriteCode(std::string_view attribute, Holder& holder, const Method& method,
                        uint32_t id) {
  return CodeRewriter(attribute, holder, method).Rewrite(id);
}

}  // namespace candor::classfile
