#include "src/sources/live/heap_walk.h"

#include <algorithm>

#include "src/base/clock.h"
#include "src/jvm/names.h"

namespace candor {
namespace {

constexpr std::string_view kWalking = "walk its heap";

std::string_view WithoutPackage(std::string_view name) { return name.substr(name.rfind('.') + 1); }

void AddInterfaces(jvmtiEnv* jvmti, JNIEnv* jni, jclass type, std::vector<jclass>& all) {
  JvmtiArray<jclass> direct(jvmti);
  jvmti->GetImplementedInterfaces(type, direct.CountOut(), direct.Out());
  for (jclass one : direct.Items()) {
    if (std::ranges::any_of(
            all, [&](jclass known) { return jni->IsSameObject(known, one) == JNI_TRUE; }))
      continue;
    all.push_back(one);
    AddInterfaces(jvmti, jni, one, all);
  }
}

}  // namespace

HeapWalk::HeapWalk(JNIEnv* jni) : jni_(jni), jvmti_(NewJvmti(jni)), frame_(jni), classes_(1) {
  jvmtiCapabilities capability{};
  capability.can_tag_objects = 1;
  Check(jvmti_->AddCapabilities(&capability), kWalking);
  JvmtiArray<jclass> loaded(jvmti_.get());
  Check(jvmti_->GetLoadedClasses(loaded.CountOut(), loaded.Out()), kWalking);
  frame_.Expect(loaded.Items().size());
  jclass reference = jni->FindClass("java/lang/ref/Reference");
  CheckNoException(jni, kWalking);
  jclass soft = jni->FindClass("java/lang/ref/SoftReference");
  CheckNoException(jni, kWalking);
  classes_[kNone].name = "an object";
  for (jclass type : loaded.Items()) {
    const auto node = static_cast<uint32_t>(classes_.size());
    const std::string signature = SignatureOf(jvmti_.get(), type);
    classes_.push_back({type, TypeName(signature), signature.size() == 2});
    jvmti_->SetTag(type, node);
    if (jni->IsAssignableFrom(type, reference) == JNI_FALSE ||
        jni->IsAssignableFrom(type, soft) == JNI_TRUE)
      continue;
    const std::vector<std::string>& fields = FieldsOf(node);
    classes_[node].weak_referent =
        static_cast<int32_t>(std::ranges::find(fields, "referent") - fields.begin());
  }
  nodes_.resize(classes_.size(), {.depth = 0});
}

HeapWalk::Target HeapWalk::Seek(jweak object) {
  const LocalFrame frame(jni_);
  jobject strong = jni_->NewLocalRef(object);
  jlong tag = kNone;
  if (strong == nullptr || jvmti_->GetTag(strong, &tag) != JVMTI_ERROR_NONE || tag != kNone)
    return static_cast<Target>(tag);
  jvmti_->SetTag(strong, std::ssize(nodes_));
  nodes_.emplace_back();
  return static_cast<Target>(nodes_.size() - 1);
}

Holdings::Walk HeapWalk::Run(int64_t pause_ns) {
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_reference_callback = OnReference;
  const int64_t start_ns = NowNs();
  // The JVM has to tidy up afterwards, and may be busy enlarging its table of tags.
  deadline_ns_ = start_ns + pause_ns * 2 / 3;
  Check(jvmti_->FollowReferences(0, nullptr, nullptr, &callbacks, this), kWalking);
  return {NowNs() - start_ns, !has_given_up_};
}

jint HeapWalk::OnReference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info,
                           jlong class_tag, jlong referrer_class_tag, jlong /*size*/, jlong* tag,
                           jlong* referrer_tag, jint /*length*/, void* self) {
  auto& walk = *static_cast<HeapWalk*>(self);
  const bool is_field =
      kind == JVMTI_HEAP_REFERENCE_FIELD || kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD;
  try {
    return walk.Follow(
        {.referrer = static_cast<uint32_t>(referrer_tag != nullptr ? *referrer_tag : kNone),
         .type = static_cast<uint32_t>(class_tag),
         .field = is_field ? info->field.index : -1,
         .kind = kind},
        referrer_class_tag, *tag);
  } catch (const std::bad_alloc&) {
    walk.has_given_up_ = true;
    return JVMTI_VISIT_ABORT;
  }
}

jint HeapWalk::Follow(Node edge, jlong referrer_class_tag, jlong& tag) {
  // With the JVM's tags, each takes about 80 bytes.
  constexpr size_t kMostNodes = 4'000'000;
  if (++references_ % 1024 == 0)
    has_given_up_ |= NowNs() > deadline_ns_ || nodes_.size() > kMostNodes;
  if (has_given_up_) return JVMTI_VISIT_ABORT;
  if (edge.kind == JVMTI_HEAP_REFERENCE_FIELD &&
      edge.field == ClassOf(referrer_class_tag).weak_referent)
    return 0;
  if (tag == kNone) {
    if (ClassOf(edge.type).is_leaf) return 0;
    nodes_.emplace_back();
    tag = std::ssize(nodes_) - 1;
  }
  // A static field explains more than a local variable does, and that more than a class's loader.
  constexpr uint32_t kOfOtherRoot = 8;
  constexpr uint32_t kOfClass = 16;
  edge.depth = edge.kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD && IsClass(edge.referrer) ? 1
               : edge.referrer == kNone ? kOfOtherRoot
               : IsClass(edge.referrer) ? kOfClass
                                        : nodes_[edge.referrer].depth + 1;
  // The links of a list all take the way to its first, so that no path is as long as the list.
  if (edge.referrer != kNone && !IsClass(edge.referrer) && nodes_[edge.referrer].type == edge.type)
    edge = nodes_[edge.referrer];
  if (edge.depth < nodes_[tag].depth) nodes_[tag] = edge;
  return JVMTI_VISIT_OBJECTS;
}

// JVMTI counts the fields of all the interfaces first, and then those of the classes from Object
// on.
const std::vector<std::string>& HeapWalk::FieldsOf(uint32_t type) {
  Class& known = classes_[type];
  if (!known.fields.empty() || known.reference == nullptr) return known.fields;
  LocalFrame frame(jni_);
  frame.Expect(1024);
  std::vector<jclass> line;
  std::vector<jclass> holders;
  for (jclass one = known.reference; one != nullptr; one = jni_->GetSuperclass(one)) {
    line.push_back(one);
    AddInterfaces(jvmti_.get(), jni_, one, holders);
  }
  holders.insert(holders.end(), line.rbegin(), line.rend());
  for (jclass holder : holders) {
    JvmtiArray<jfieldID> fields(jvmti_.get());
    jvmti_->GetClassFields(holder, fields.CountOut(), fields.Out());
    for (jfieldID field : fields.Items()) {
      JvmtiString name(jvmti_.get());
      jvmti_->GetFieldName(holder, field, name.Out(), nullptr, nullptr);
      known.fields.push_back(FromModifiedUtf8(name.Text()));
    }
  }
  return known.fields;
}

std::string HeapWalk::WithField(uint32_t type, int32_t field) {
  if (!IsClass(type)) type = kNone;
  std::string text(WithoutPackage(classes_[type].name));
  if (field >= 0 && field < std::ssize(FieldsOf(type)))
    text.append(".").append(FieldsOf(type)[field]);
  return text;
}

std::string HeapWalk::RootOf(const Node& first) {
  if (IsClass(first.referrer))
    return (first.kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD ? "static " : "class ") +
           WithField(first.referrer, first.field);
  if (first.referrer != kNone) return "a long chain";
  switch (first.kind) {
    case JVMTI_HEAP_REFERENCE_STACK_LOCAL:
    case JVMTI_HEAP_REFERENCE_JNI_LOCAL:
      return "a local variable";
    case JVMTI_HEAP_REFERENCE_THREAD:
      return "a running thread";
    case JVMTI_HEAP_REFERENCE_JNI_GLOBAL:
      return "a global reference of native code";
    default:
      return "the JVM";
  }
}

// The insides of the JDK's collections are left out, and so is going round a linked structure.
std::shared_ptr<const std::string> HeapWalk::PathTo(Target target) {
  constexpr size_t kMostSteps = 12;
  if (target == kNone || nodes_[target].depth == kUnreached) return nullptr;
  std::vector<std::pair<uint32_t, int32_t>> steps = {
      {IsClass(target) ? target : nodes_[target].type, -1}};
  const Node* node = &nodes_[target];
  // A long chain of unlike objects is followed only while there is patience for it.
  constexpr size_t kMostLinks = 50'000'000;
  while (node->referrer != kNone && !IsClass(node->referrer) && ++links_ < kMostLinks) {
    const Node& referrer = nodes_[node->referrer];
    const std::string& name = ClassOf(referrer.type).name;
    const bool is_jdk = name.starts_with("java.") || name.starts_with("jdk.");
    const bool is_inside = is_jdk && name.find_first_of("$[") != std::string::npos;
    const std::pair step(referrer.type, is_jdk ? -1 : node->field);
    if (!is_inside && std::ranges::count(steps, step) == 0 && steps.size() < 4 * kMostSteps)
      steps.push_back(step);
    node = &referrer;
  }
  std::string path = RootOf(*node);
  for (size_t left = steps.size(); left-- > 0;) {
    const bool is_shown = left < kMostSteps / 2 || steps.size() - left <= kMostSteps / 2;
    if (is_shown || left == kMostSteps / 2)
      path += " → " + (is_shown ? WithField(steps[left].first, steps[left].second) : "…");
  }
  auto& shared = paths_[path];
  if (!shared) shared = std::make_shared<const std::string>(path);
  return shared;
}

}  // namespace candor
