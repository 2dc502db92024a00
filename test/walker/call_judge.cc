#include "test/walker/call_judge.h"

#include <cstdio>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "src/jvm/method_names.h"
#include "src/jvm/owners.h"

namespace candor {
namespace {

size_t Short(const unsigned char* bytes) { return bytes[0] << 8 | bytes[1]; }

// Of a class file; JVMS 4.4.
class ConstantPool {
 public:
  ConstantPool(jvmtiEnv* jvmti, jclass type) {
    JvmtiArray<unsigned char> pool(jvmti);
    jint count = 0;
    Check(jvmti->GetConstantPool(type, &count, pool.CountOut(), pool.Out()), "give a pool");
    bytes_.assign(pool.Items().begin(), pool.Items().end());
    const std::map<int, size_t> sizes = {{5, 9},  {6, 9},  {7, 3},  {8, 3},
                                         {15, 4}, {16, 3}, {19, 3}, {20, 3}};
    for (size_t at = 0; at < bytes_.size();) {
      const int tag = bytes_[at];
      starts_.insert(starts_.end(), tag == 5 || tag == 6 ? 2 : 1, at + 1);
      at += tag == 1 ? 3 + Short(&bytes_[at + 1]) : sizes.contains(tag) ? sizes.at(tag) : 5;
    }
  }

  std::string ClassOf(size_t method) const { return Text(Part(Part(method, 0), 0)); }
  std::string NameOf(size_t method) const { return Text(Part(Part(method, 1), 0)); }

 private:
  size_t Part(size_t entry, int part) const { return Short(&bytes_[starts_.at(entry) + 2 * part]); }
  std::string Text(size_t entry) const {
    return {reinterpret_cast<const char*>(&bytes_[starts_.at(entry) + 2]), Part(entry, 0)};
  }

  std::vector<unsigned char> bytes_;
  std::vector<size_t> starts_{0};
};

// The name of the method that an instruction calls, or nothing if it does not say.
std::string NameCalledAt(jvmtiEnv* jvmti, JNIEnv* jni, jmethodID method, int bci) {
  static std::map<std::string, ConstantPool> pools;
  const LocalFrame frame(jni);
  JvmtiArray<unsigned char> code(jvmti);
  if (bci < 0 || jvmti->GetBytecodes(method, code.CountOut(), code.Out()) != 0) return "";
  if (bci >= std::ssize(code.Items())) return "(past the end)";
  constexpr int kInvokeVirtual = 182, kInvokeInterface = 185, kInvokeDynamic = 186;
  const int opcode = code.Items()[bci];
  if (opcode == kInvokeDynamic) return "";
  if (opcode < kInvokeVirtual || opcode > kInvokeInterface) return "(no call)";

  jclass type = nullptr;
  JvmtiString signature(jvmti);
  jvmti->GetMethodDeclaringClass(method, &type);
  jvmti->GetClassSignature(type, signature.Out(), nullptr);
  const std::string key(signature.Text());
  // Their pools are patched, and their calls linked by the JVM.
  if (key.find("LambdaForm$") != std::string::npos) return "";
  const ConstantPool& pool = pools.try_emplace(key, jvmti, type).first->second;
  const size_t called = Short(&code.Items()[bci + 1]);
  return pool.ClassOf(called).ends_with("Handle") ? "" : pool.NameOf(called);
}

bool IsCalledByTheJvm(const std::string& callee) {
  static const std::set<std::string> names = {"java/lang/ClassLoader.addClass",
                                              "java/lang/ClassLoader.checkPackageAccess",
                                              "java/lang/ref/Finalizer.register"};
  return names.contains(callee) || callee.ends_with(".<clinit>") ||
         callee.ends_with(".loadClass") || callee.ends_with("Exception.<init>") ||
         callee.starts_with("java/lang/invoke/MethodHandleNatives.");
}

}  // namespace

void CallJudge::Add(std::span<const RawFrame> stack) {
  for (size_t i = 1; i < stack.size() && used_ < kSlots / 2; ++i) {
    const Call call{stack[i].method, stack[i - 1].method, stack[i].bci, 0};
    size_t slot = (call.caller * 31 + call.callee + call.bci) * 0x9e3779b97f4a7c15 >> 46;
    const auto is_other = [&](const Call& known) {
      return known.caller != call.caller || known.callee != call.callee || known.bci != call.bci;
    };
    while (calls_.at(slot).samples != 0 && is_other(calls_.at(slot))) slot = (slot + 1) % kSlots;
    if (calls_.at(slot).samples == 0) {
      calls_.at(slot) = call;
      ++used_;
    }
    ++calls_.at(slot).samples;
  }
}

void CallJudge::Report(const char* name, jvmtiEnv* jvmti, JNIEnv* jni) const {
  int judged = 0;
  int impossible = 0;
  for (const Call& call : calls_) {
    if (!NameFeed::IsId(call.caller) || !NameFeed::IsId(call.callee)) continue;
    auto* const caller = reinterpret_cast<jmethodID>(call.caller);
    const std::string called = NameCalledAt(jvmti, jni, caller, call.bci);
    const auto callee = DescribeMethod(jvmti, jni, reinterpret_cast<jmethodID>(call.callee));
    const auto from = DescribeMethod(jvmti, jni, caller);
    if (called.empty() || !callee || !from) continue;
    judged += call.samples;
    if (callee->name.ends_with("." + called) || IsCalledByTheJvm(callee->name)) continue;
    impossible += call.samples;
    if (impossible > 20) continue;
    std::printf("%s: %s@%d calls %s, not %s\n", name, from->name.c_str(), call.bci, called.c_str(),
                callee->name.c_str());
  }
  std::printf("truth %s.judged %d\ntruth %s.impossible %d\n", name, judged, name, impossible);
}

}  // namespace candor
