// A JVMTI agent that makes the JVM pass for JDK 99 with the agents loaded after it. With the option
// `TYPE:FIELD:OTHER` its tables also give that field the offset of another, as if its meaning had
// changed; if OTHER is empty they lose the field. The JVM itself reads neither.

#include <dlfcn.h>
#include <jvmti.h>

#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>

namespace {

// HotSpot's VMStructEntry.
struct FieldEntry {
  const char* type;
  const char* name;
  const char* cpp_type;
  int32_t is_static;
  uint64_t offset;
  void* address;
};

FieldEntry& EntryOf(JavaVM* vm, const std::string& type, const std::string& name) {
  Dl_info libjvm{};
  dladdr(reinterpret_cast<void*>(vm->functions->GetEnv), &libjvm);
  void* const table = dlsym(dlopen(libjvm.dli_fname, RTLD_LAZY), "gHotSpotVMStructs");
  for (FieldEntry* entry = *static_cast<FieldEntry**>(table); entry->type != nullptr; ++entry) {
    if (entry->type == type && entry->name == name) return *entry;
  }
  std::abort();
}

jvmtiError TellLaterVersion(jvmtiEnv* /*jvmti*/, jint* version) {
  *version = JVMTI_VERSION_INTERFACE_JVMTI | 99 << JVMTI_VERSION_SHIFT_MAJOR;
  return JVMTI_ERROR_NONE;
}

}  // namespace

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  jvmtiEnv* jvmti = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2);
  // All environments share this table.
  const_cast<jvmtiInterface_1_*>(jvmti->functions)->GetVersionNumber = TellLaterVersion;

  std::istringstream words(options == nullptr ? "" : options);
  std::string type;
  std::string field;
  std::string other;
  if (!std::getline(words, type, ':') || !std::getline(words, field, ':')) return JNI_OK;
  if (std::getline(words, other)) {
    EntryOf(vm, type, field).offset = EntryOf(vm, type, other).offset;
  } else {
    EntryOf(vm, type, field).name = "_renamed";
  }
  return JNI_OK;
}
