#include "src/formats/jfr/metadata.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "src/profile/interner.h"

namespace candor::jfr {
namespace {

using enum Type;

enum class Form : uint8_t { kPlain, kPooled, kArray };

struct Annotation {
  Type type;
  const char* value = nullptr;
};

struct Field {
  const char* name;
  Type type;
  const char* label;
  Form form = Form::kPlain;
  std::optional<Annotation> unit{};
};

constexpr Annotation kTimeInTicks{kTimestamp, "TICKS"};
constexpr Annotation kSpanInTicks{kTimespan, "TICKS"};
constexpr Annotation kInBytes{kDataAmount, "BYTES"};
constexpr Annotation kAddress{kMemoryAddress};

constexpr Field Pooled(const char* name, Type type, const char* label) {
  return {name, type, label, Form::kPooled};
}

constexpr Field Amount(const char* name, const char* label, Annotation unit) {
  return {name, kLong, label, Form::kPlain, unit};
}

// Those that a row of the event table can name.
constexpr std::pair<Type, const char*> kSampleTypes[] = {
    {kExecutionSample, "jdk.ExecutionSample"},
    {kWallClockSample, "candor.WallClockSample"},
    {kAllocationSample, "jdk.ObjectAllocationSample"},
    {kMonitorEnter, "jdk.JavaMonitorEnter"},
    {kOldObjectSample, "jdk.OldObjectSample"},
    {kPinned, "jdk.VirtualThreadPinned"},
    {kSocketRead, "jdk.SocketRead"},
    {kExceptionThrow, "jdk.JavaExceptionThrow"}};

const char* NameOf(Type type) {
  return std::ranges::find(kSampleTypes, type, &std::pair<Type, const char*>::first)->second;
}

// The metadata is a tree of elements, whose names and attributes are indexes of one table.
class Description {
 public:
  void AddPrimitive(Type type, const char* name) { AddClass(type, name, {}, {}, {}); }

  void AddAnnotation(Type type, const char* name, const std::vector<Field>& fields,
                     bool is_unit = false) {
    AddClass(type, name, {{"superType", "java.lang.annotation.Annotation"}}, fields,
             is_unit ? std::vector{Annotate({kContentType})} : std::vector<Bytes>());
  }

  void AddStruct(Type type, const char* name, const std::vector<Field>& fields) {
    AddClass(type, name, {}, fields, {});
  }

  // Readers show it as its one string.
  void AddWrapper(Type type, const char* name, const char* field) {
    AddClass(type, name, {{"simpleType", "true"}}, {{field, kString, nullptr}}, {});
  }

  void AddEvent(Type type, const char* name, const char* label,
                const std::vector<const char*>& category, std::vector<Field> fields) {
    Attributes path = {{"class", Id(kCategory)}};
    for (const char* const level : category) {
      path.emplace_back("value-" + std::to_string(path.size() - 1), level);
    }
    fields.insert(fields.begin(), Amount("startTime", "Start Time", kTimeInTicks));
    AddClass(type, name, {{"superType", "jdk.jfr.Event"}}, fields,
             {Annotate({kLabel, label}), Element("annotation", path)});
  }

  Bytes Finish() {
    const Bytes root = Element("root", {},
                               {Element("metadata", {}, classes_),
                                Element("region", {{"locale", "en_US"}, {"gmtOffset", "0"}})});
    Bytes table;
    for (const std::string& text : strings_.Values()) table.Put(text);
    constexpr int kTime = 0, kDuration = 0;
    // Readers skip metadata of the revision that they have, also in files of two releases joined.
    const auto revision = 1 + std::ranges::count_if(kEvents, [](const EventInfo& info) {
                            return TypeOf(info) >= kFirstOwn;
                          });
    Bytes record;
    record.PutRecord(kMetadataRecord, kTime, kDuration, revision, strings_.Size(), table, root);
    return record;
  }

 private:
  using Attributes = std::vector<std::pair<std::string, std::string>>;

  static std::string Id(Type type) { return std::to_string(static_cast<int>(type)); }

  Bytes Element(const char* name, const Attributes& attributes,
                const std::vector<Bytes>& children = {}) {
    Bytes element;
    element.Put(strings_.Intern(name), attributes.size());
    for (const auto& [key, value] : attributes) {
      element.Put(strings_.Intern(key)).Put(strings_.Intern(value));
    }
    element.Put(children.size());
    for (const Bytes& child : children) element.Put(child);
    return element;
  }

  Bytes Annotate(const Annotation& annotation) {
    Attributes attributes = {{"class", Id(annotation.type)}};
    if (annotation.value != nullptr) attributes.emplace_back("value", annotation.value);
    return Element("annotation", attributes);
  }

  Bytes Describe(const Field& field) {
    Attributes attributes = {{"name", field.name}, {"class", Id(field.type)}};
    if (field.form == Form::kPooled) attributes.emplace_back("constantPool", "true");
    if (field.form == Form::kArray) attributes.emplace_back("dimension", "1");
    std::vector<Bytes> annotations;
    if (field.label != nullptr) annotations.push_back(Annotate({kLabel, field.label}));
    if (field.unit) annotations.push_back(Annotate(*field.unit));
    return Element("field", attributes, annotations);
  }

  void AddClass(Type type, const char* name, Attributes attributes,
                const std::vector<Field>& fields, std::vector<Bytes> children) {
    attributes.emplace_back("name", name);
    attributes.emplace_back("id", Id(type));
    for (const Field& field : fields) children.push_back(Describe(field));
    classes_.push_back(Element("class", attributes, children));
  }

  Interner<std::string> strings_;
  std::vector<Bytes> classes_;
};

void DescribeBasics(Description& all) {
  all.AddPrimitive(kBoolean, "boolean");
  all.AddPrimitive(kInt, "int");
  all.AddPrimitive(kLong, "long");
  all.AddPrimitive(kString, "java.lang.String");
  const Field value{"value", kString, nullptr};
  all.AddAnnotation(kLabel, "jdk.jfr.Label", {value});
  all.AddAnnotation(kCategory, "jdk.jfr.Category", {{"value", kString, nullptr, Form::kArray}});
  all.AddAnnotation(kContentType, "jdk.jfr.ContentType", {});
  all.AddAnnotation(kTimestamp, "jdk.jfr.Timestamp", {value}, true);
  all.AddAnnotation(kTimespan, "jdk.jfr.Timespan", {value}, true);
  all.AddAnnotation(kDataAmount, "jdk.jfr.DataAmount", {value}, true);
  all.AddAnnotation(kMemoryAddress, "jdk.jfr.MemoryAddress", {}, true);
}

// Some readers ignore the metadata of these, so the fields are in the JDK's order.
void DescribeConstants(Description& all) {
  const Field name = Pooled("name", kSymbol, "Name");
  const Field type = Pooled("type", kClass, "Type");
  const Field modifiers{"modifiers", kInt, "Access Modifiers"};
  const Field description{"description", kString, "Description"};
  all.AddWrapper(kSymbol, "jdk.types.Symbol", "string");
  all.AddWrapper(kFrameType, "jdk.types.FrameType", "description");
  all.AddWrapper(kThreadState, "jdk.types.ThreadState", "name");
  all.AddWrapper(kExactProfile, kExactType.data(), "bytes");
  all.AddStruct(kPackage, "jdk.types.Package", {name});
  all.AddStruct(kClassLoader, "jdk.types.ClassLoader", {type, name});
  all.AddStruct(kClass, "java.lang.Class",
                {Pooled("classLoader", kClassLoader, "Class Loader"), name,
                 Pooled("package", kPackage, "Package"), modifiers});
  all.AddStruct(kMethod, "jdk.types.Method",
                {type, name, Pooled("descriptor", kSymbol, "Descriptor"), modifiers,
                 Field{"hidden", kBoolean, "Hidden"}});
  all.AddStruct(
      kStackFrame, "jdk.types.StackFrame",
      {Pooled("method", kMethod, "Java Method"), Field{"lineNumber", kInt, "Line Number"},
       Field{"bytecodeIndex", kInt, "Bytecode Index"}, Pooled("type", kFrameType, "Frame Type")});
  all.AddStruct(kStackTrace, "jdk.types.StackTrace",
                {{"truncated", kBoolean, "Truncated"},
                 {"frames", kStackFrame, "Stack Frames", Form::kArray}});
  all.AddStruct(kThread, "java.lang.Thread",
                {{"osName", kString, "OS Thread Name"},
                 {"osThreadId", kLong, "OS Thread Id"},
                 {"javaName", kString, "Java Thread Name"},
                 {"javaThreadId", kLong, "Java Thread Id"}});
  all.AddStruct(kReference, "jdk.types.Reference", {Pooled("object", kOldObject, "Object")});
  all.AddStruct(kGcRoot, "jdk.types.OldObjectGcRoot", {description});
  all.AddStruct(kOldObject, "jdk.types.OldObject",
                {Amount("address", "Memory Address", kAddress), type, description,
                 Pooled("referrer", kReference, "Referrer Object")});
}

constexpr const char* kInJvm = "Java Virtual Machine";
constexpr const char* kInApplication = "Java Application";
constexpr Field kDurationField = Amount("duration", "Duration", kSpanInTicks);
constexpr Field kThreadField = Pooled("eventThread", kThread, "Event Thread");
constexpr Field kStackField = Pooled("stackTrace", kStackTrace, "Stack Trace");

void DescribeCauses(Description& all) {
  const auto add = [&](Type type, const char* name, const char* label, std::vector<Field> own) {
    own.insert(own.begin(), {kDurationField, kThreadField, kStackField});
    all.AddEvent(type, name, label, {kInApplication}, std::move(own));
  };
  const Field host{"host", kString, "Remote Host"};
  const Field address{"address", kString, "Remote Address"};
  const Field port{"port", kInt, "Remote Port"};
  const Field path{"path", kString, "Path"};
  const Field read = Amount("bytesRead", "Bytes Read", kInBytes);
  const Field written = Amount("bytesWritten", "Bytes Written", kInBytes);
  add(kPinned, NameOf(kPinned), "Virtual Thread Pinned",
      {{"pinnedReason", kString, "Pinned Reason"}});
  add(kSocketRead, NameOf(kSocketRead), "Socket Read", {host, address, port, read});
  add(kSocketWrite, "jdk.SocketWrite", "Socket Write", {host, address, port, written});
  add(kFileRead, "jdk.FileRead", "File Read", {path, read});
  add(kFileWrite, "jdk.FileWrite", "File Write", {path, written});
  add(kFileForce, "jdk.FileForce", "File Force", {path});
  add(kExceptionThrow, NameOf(kExceptionThrow), "Java Exception",
      {{"message", kString, "Message"},
       Pooled("thrownClass", kClass, "Class"),
       {"weight", kLong, "Exceptions That It Stands For"}});
  all.AddEvent(kSafepointSync, "jdk.SafepointStateSynchronization",
               "Safepoint State Synchronization", {kInJvm, "Runtime", "Safepoint"},
               {kDurationField, kThreadField, {"safepointId", kLong, "Safepoint Identifier"}});
}

void DescribeEvents(Description& all) {
  const Field state = Pooled("state", kThreadState, "Thread State");
  all.AddEvent(kExecutionSample, NameOf(kExecutionSample), "Method Profiling Sample",
               {kInJvm, "Profiling"},
               {Pooled("sampledThread", kThread, "Thread"), kStackField, state});
  all.AddEvent(kWallClockSample, NameOf(kWallClockSample), "Wall Clock Sample",
               {kInJvm, "Profiling"},
               {kThreadField, kStackField, state, {"samples", kLong, "Samples"}});
  all.AddEvent(kAllocationSample, NameOf(kAllocationSample), "Object Allocation Sample",
               {kInApplication},
               {kThreadField, kStackField, Pooled("objectClass", kClass, "Object Class"),
                Amount("weight", "Sample Weight", kInBytes)});
  all.AddEvent(
      kMonitorEnter, NameOf(kMonitorEnter), "Java Monitor Blocked", {kInApplication},
      {kDurationField, kThreadField, kStackField, Pooled("monitorClass", kClass, "Monitor Class"),
       Pooled("previousOwner", kThread, "Previous Monitor Owner"),
       Amount("address", "Monitor Address", kAddress)});
  all.AddEvent(
      kThreadPark, "jdk.ThreadPark", "Java Thread Park", {kInApplication},
      {kDurationField, kThreadField, kStackField, Pooled("parkedClass", kClass, "Class Parked On"),
       Amount("timeout", "Park Timeout", {kTimespan, "NANOSECONDS"}),
       Amount("until", "Park Until", {kTimestamp, "MILLISECONDS_SINCE_EPOCH"}),
       Amount("address", "Address of Object Parked", kAddress)});
  all.AddEvent(
      kOldObjectSample, NameOf(kOldObjectSample), "Old Object Sample", {kInJvm, "Profiling"},
      {kDurationField, kThreadField, kStackField,
       Amount("allocationTime", "Allocated Before", kTimeInTicks),
       Amount("objectSize", "Size of All Such Objects", kInBytes),
       Amount("objectAge", "Object Age", kSpanInTicks),
       Amount("lastKnownHeapUsage", "Last Known Heap Usage", kInBytes),
       Pooled("object", kOldObject, "Object"), Field{"arrayElements", kInt, "Array Elements"},
       Pooled("root", kGcRoot, "GC Root")});
  all.AddEvent(
      kGcPause, "jdk.GCPhasePause", "GC Phase Pause", {kInJvm, "GC", "Phases"},
      {kDurationField, kThreadField, {"gcId", kInt, "GC Identifier"}, {"name", kString, "Name"}});
  all.AddEvent(kActiveSetting, "jdk.ActiveSetting", "Recording Setting", {"Flight Recorder"},
               {{"id", kLong, "Event Id"},
                {"name", kString, "Setting Name"},
                {"value", kString, "Setting Value"}});
  all.AddEvent(kJvm, kJvmType.data(), "Recorded JVM", {kInJvm},
               {{"main", kString, "Main Class or Jar"},
                {"pid", kLong, "Process Identifier"},
                {"host", kString, "Host"},
                Amount("jvmStartTime", "JVM Start Time", kTimeInTicks),
                {"version", kString, "JDK Version"},
                {"collector", kString, "Garbage Collector"},
                // Not an array: `jfr print` fails on one of strings.
                {"flags", kString, "Flags, One a Line"},
                {"cpuLimit", kLong, "Container's CPU Limit in Millicores"},
                Amount("memoryLimit", "Container's Memory Limit", kInBytes),
                {"ownPackages", kString, "Packages of the User's Code, One a Line"}});
  all.AddEvent(kLedger, "candor.Ledger", "Candor's Ledger", {"Flight Recorder"},
               {{"formatVersion", kInt, "Format Version"}, {"json", kString, "Ledger"}});
  for (const EventInfo& info : kEvents) {
    if (TypeOf(info) < kFirstOwn) continue;
    Field weight{"weight", kLong, "Sample Weight"};
    if (info.unit != Unit::kCount)
      weight.unit = info.unit == Unit::kBytes ? kInBytes : kSpanInTicks;
    std::vector<Field> fields = {
        kDurationField, kThreadField, kStackField, weight, {"samples", kLong, "Samples"}};
    const std::string subject(info.subject);
    if (info.HasSubject())
      fields.push_back(
          Pooled("subject", info.leaf == Leaf::kClass ? kClass : kSymbol, subject.c_str()));
    all.AddEvent(TypeOf(info), OwnTypeName(info.name).c_str(), std::string(info.title).c_str(),
                 {"Candor"}, fields);
  }
}

}  // namespace

Type TypeOf(const EventInfo& info) {
  for (const auto& [type, name] : kSampleTypes) {
    if (info.jfr_type == name) return type;
  }
  return static_cast<Type>(static_cast<int>(kFirstOwn) + static_cast<int>(info.event));
}

Bytes MetadataRecord() {
  Description all;
  DescribeBasics(all);
  DescribeConstants(all);
  DescribeEvents(all);
  DescribeCauses(all);
  return all.Finish();
}

}  // namespace candor::jfr
