#include "src/sources/io/pollers.h"

#include "src/jvm/owners.h"

namespace candor {

Pollers::Pollers(JNIEnv* jni, const JvmTraits& jvm)
    : jvm_(jvm),
      poller_(jni, jvm.Tables(), "sun/nio/ch/Poller"),
      number_(BootClass(jni, jvm.Tables(), "java/lang/Integer").Field(jni, "value", "I")) {}

void Pollers::FindMaps(JNIEnv* jni) {
  constexpr const char* kArray = "[Lsun/nio/ch/Poller;";
  const auto array_of = [&](const char* static_name, const char* name) {
    if (jvm_.Jdk() == 21) return poller_.Static(jni, static_name, kArray);
    jobject group = jvm_.Jdk() <= 25
                        ? poller_.Static(jni, "POLLERS", "Lsun/nio/ch/Poller$Pollers;")
                        : poller_.Static(jni, "POLLER_GROUP", "Lsun/nio/ch/Poller$PollerGroup;");
    jfieldID field = jni->GetFieldID(jni->GetObjectClass(group), name, kArray);
    CheckNoException(jni, "show its pollers");
    return jni->GetObjectField(group, field);
  };
  jfieldID map = poller_.Field(jni, "map", "Ljava/util/Map;");
  for (jobject found :
       {array_of("READ_POLLERS", "readPollers"), array_of("WRITE_POLLERS", "writePollers")}) {
    auto* const array = static_cast<jobjectArray>(found);
    for (jsize i = 0; i < jni->GetArrayLength(array); ++i)
      maps_.push_back(
          jni->NewGlobalRef(jni->GetObjectField(jni->GetObjectArrayElement(array, i), map)));
  }
}

void Pollers::Sample(JNIEnv* jni, const MapSampler& maps, double phase, const Visitor& visit) {
  if (maps_.empty()) {
    // Initializing the class would start its threads.
    jint status = 0;
    jvm_.Jvmti()->GetClassStatus(poller_.Type(), &status);
    if ((status & JVMTI_CLASS_STATUS_INITIALIZED) == 0) return;
    FindMaps(jni);
  }
  constexpr double kBuckets = 1024;
  for (jobject map : maps_) {
    maps.Sample(jni, maps.TableOf(jni, map), kBuckets / static_cast<double>(maps_.size()), phase,
                [&](jobject key, jthread thread, double stands_for) {
                  if (jvm_.IsVirtual(jni, thread))
                    visit(thread, jni->GetIntField(key, number_), stands_for);
                });
  }
}

}  // namespace candor
