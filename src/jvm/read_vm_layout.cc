#include "src/jvm/read_vm_layout.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace candor {
namespace {

using Names = VmTables::Names;

class Reader {
 public:
  Reader(const VmTables& tables, int jdk_version) : tables_(tables), jdk_(jdk_version) {}

  void ReadCodeCache(VmLayout& layout) const;
  void ReadBlobs(VmLayout& layout) const;
  void ReadDebugInfo(VmLayout& layout) const;
  void ReadMethods(VmLayout& layout) const;
  void ReadThreads(VmLayout& layout) const;
  void ReadThawing(const StubNames& stubs, VmLayout& layout) const;

 private:
  template <typename T>
  static T Need(std::optional<T> found, Names types, Names fields) {
    if (found) return *found;
    throw std::runtime_error("its tables lack " + std::string(*types.begin()) +
                             "::" + std::string(*fields.begin()));
  }
  size_t Offset(Names types, Names fields) const {
    return Need(tables_.Offset(types, fields), types, fields);
  }
  size_t Size(Names types) const { return Need(tables_.SizeOf(types), types, {"size"}); }
  uintptr_t Static(Names types, Names fields) const {
    return Peek<uintptr_t>(Need(tables_.StaticAddress(types, fields), types, fields));
  }

  // A field of a blob or an nmethod; they have moved between those classes.
  size_t InBlob(Names fields) const {
    return Offset({"nmethod", "CompiledMethod", "CodeBlob"}, fields);
  }
  bool BlobHas(std::string_view field) const {
    return tables_.Offset({"nmethod", "CompiledMethod", "CodeBlob"}, {field}).has_value();
  }
  IntField Int(Names fields) const;
  BlobPart Part(std::string_view address, Names distance) const;
  BlobPart PartOfBlock(std::string_view block, Names distance) const;
  VmLayout::CodeHeap Heap(uintptr_t heap) const;

  const VmTables& tables_;
  const int jdk_;
};

IntField Reader::Int(Names fields) const {
  const std::string_view type = tables_.TypeOf({"nmethod", "CodeBlob"}, fields);
  // Of an enumeration, such as the tier, the low byte is enough.
  const uint8_t width = type == "int" ? 4 : type == "u2" || type == "int16_t" ? 2 : 1;
  if (width == 1 && type != "CompLevel") Need<int>(std::nullopt, {"nmethod"}, fields);
  return {static_cast<uint16_t>(InBlob(fields)), width, type == "u2"};
}

BlobPart Reader::Part(std::string_view address, Names distance) const {
  if (BlobHas(address)) return {.base = static_cast<uint16_t>(InBlob({address}))};
  return {.distance = Int(distance)};
}

BlobPart Reader::PartOfBlock(std::string_view block, Names distance) const {
  return {static_cast<uint16_t>(InBlob({block})), Int(distance)};
}

VmLayout::CodeHeap Reader::Heap(uintptr_t heap) const {
  const uintptr_t memory = heap + Offset({"CodeHeap"}, {"_memory"});
  const uintptr_t map = heap + Offset({"CodeHeap"}, {"_segmap"});
  const size_t low = Offset({"VirtualSpace"}, {"_low"});
  const size_t high = Offset({"VirtualSpace"}, {"_high"});
  return {{Peek<uintptr_t>(memory + low),
           Peek<uintptr_t>(memory + Offset({"VirtualSpace"}, {"_high_boundary"}))},
          Peek<uintptr_t>(map + low),
          memory + high,
          map + high,
          Peek<int>(heap + Offset({"CodeHeap"}, {"_log2_segment_size"}))};
}

void Reader::ReadCodeCache(VmLayout& layout) const {
  size_t count = 1;
  if (jdk_ == 8) {
    layout.heaps[0] = Heap(Static({"CodeCache"}, {"_heap"}));
  } else {
    const uintptr_t list = Static({"CodeCache"}, {"_heaps"});
    const auto heaps = Peek<uintptr_t>(list + Offset({"GrowableArray<int>"}, {"_data"}));
    count = Peek<int>(list + Offset({"GrowableArrayBase", "GenericGrowableArray"}, {"_len"}));
    if (count == 0 || count > layout.heaps.size()) {
      throw std::runtime_error("it has " + std::to_string(count) + " code heaps");
    }
    for (size_t i = 0; i < count; ++i) {
      layout.heaps.at(i) = Heap(Peek<uintptr_t>(heaps + i * sizeof(void*)));
    }
  }
  layout.code_cache = layout.heaps[0].reserved;
  for (size_t i = 1; i < count; ++i) {
    layout.code_cache.begin = std::min(layout.code_cache.begin, layout.heaps.at(i).reserved.begin);
    layout.code_cache.end = std::max(layout.code_cache.end, layout.heaps.at(i).reserved.end);
  }
  layout.heap_block = {Size({"HeapBlock"}), Offset({"HeapBlock::Header"}, {"_used"})};

  const uintptr_t codelets = Static({"AbstractInterpreter"}, {"_code"});
  const auto first = Peek<uintptr_t>(codelets + Offset({"StubQueue"}, {"_stub_buffer"}));
  layout.interpreter = {first, first + Peek<int>(codelets + Offset({"StubQueue"}, {"_queue_end"}))};
  layout.call_stub_return = Static({"StubRoutines"}, {"_call_stub_return_address"});
}

void Reader::ReadBlobs(VmLayout& layout) const {
  layout.blob = {.least_size = Size({"CodeBlob"}),
                 .name = InBlob({"_name"}),
                 .size = Int({"_size"}),
                 .header_size = Int({"_header_size"}),
                 .frame_words = Int({"_frame_size"}),
                 .frame_complete = Int({"_frame_complete_offset"}),
                 .code = Part("_code_begin", {"_code_offset"})};
  auto& nmethod = layout.nmethod;
  nmethod.header_size = Size({"nmethod"});
  nmethod.method = InBlob({"_method"});
  nmethod.compile_id = Int({"_compile_id"});
  nmethod.tier = Int({"_comp_level"});
  nmethod.original_pc = Int({"_orig_pc_offset"});
  nmethod.stubs = {.distance = Int({"_stub_offset"})};
  if (BlobHas("_deopt_handler_entry_offset")) {
    // From JDK 26 calls of method handles have no handler of their own.
    nmethod.deopt_handler = {.distance = Int({"_deopt_handler_entry_offset"})};
    nmethod.deopt_method_handle_handler = nmethod.deopt_handler;
  } else {
    nmethod.deopt_handler =
        Part("_deopt_handler_begin", {"_deopt_handler_offset", "_deoptimize_offset"});
    nmethod.deopt_method_handle_handler =
        Part("_deopt_mh_handler_begin", {"_deopt_mh_handler_offset", "_deoptimize_mh_offset"});
  }
}

void Reader::ReadDebugInfo(VmLayout& layout) const {
  auto& nmethod = layout.nmethod;
  if (BlobHas("_immutable_data")) {
    nmethod.pc_descs = PartOfBlock("_immutable_data", {"_scopes_pcs_offset"});
    nmethod.scopes = nmethod.pc_descs_end = PartOfBlock("_immutable_data", {"_scopes_data_offset"});
    nmethod.scopes_end = PartOfBlock("_immutable_data", {"_immutable_data_size"});
    if (BlobHas("_mutable_data")) {
      nmethod.metadata = PartOfBlock("_mutable_data", {"_relocation_size"});
      nmethod.metadata_end = PartOfBlock("_mutable_data", {"_mutable_data_size"});
    } else {  // JDK 23 and 24
      nmethod.metadata = {.distance = Int({"_data_offset"}), .further = Int({"_metadata_offset"})};
      nmethod.metadata_end = {.distance = Int({"_size"})};
    }
  } else {
    nmethod.metadata = {.distance = Int({"_metadata_offset"})};
    nmethod.scopes = nmethod.metadata_end = Part("_scopes_data_begin", {"_scopes_data_offset"});
    nmethod.pc_descs = nmethod.scopes_end = {.distance = Int({"_scopes_pcs_offset"})};
    nmethod.pc_descs_end = {.distance = Int({"_dependencies_offset"})};
  }
  nmethod.excluded_byte_values = jdk_ >= 20 ? 1 : 0;  // JDK-8292758
  layout.pc_desc = {Size({"PcDesc"}), Offset({"PcDesc"}, {"_pc_offset"}),
                    Offset({"PcDesc"}, {"_scope_decode_offset"})};
}

void Reader::ReadMethods(VmLayout& layout) const {
  layout.method = {.const_method = Offset({"Method"}, {"_constMethod"}),
                   .constants = Offset({"ConstMethod"}, {"_constants"}),
                   .code_size = Offset({"ConstMethod"}, {"_code_size"}),
                   .idnum = Offset({"ConstMethod"}, {"_method_idnum"}),
                   .name_index = Offset({"ConstMethod"}, {"_name_index"}),
                   .bytecodes = Size({"ConstMethod"}),
                   .pool_holder = Offset({"ConstantPool"}, {"_pool_holder"}),
                   .pool_entries = Size({"ConstantPool"}),
                   .jmethod_ids = Offset({"InstanceKlass"}, {"_methods_jmethod_ids"}),
                   .symbol_length = Offset({"Symbol"}, {"_length"}),
                   .symbol_body = Offset({"Symbol"}, {"_body"}),
                   .class_methods = Offset({"InstanceKlass"}, {"_methods"}),
                   .array_length = Offset({"Array<Klass*>"}, {"_length"}),
                   .array_items = Offset({"Array<Method*>"}, {"_data"}),
                   .id_points_to_it = IdsPointToMethods(jdk_)};
  layout.names = {
      .signature_index = Offset({"ConstMethod"}, {"_signature_index"}),
      .flags = Offset({"ConstMethod"}, {"_flags", "_flags._flags"}),
      .const_method_words = Offset({"ConstMethod"}, {"_constMethod_size"}),
      .class_name = Offset({"Klass"}, {"_name"}),
      .class_constants = Offset({"InstanceKlass"}, {"_constants"}),
      .has_lines =
          tables_.Constant("ConstMethodFlags::_misc_has_linenumber_table")
              .value_or(tables_.Constant("ConstMethod::_has_linenumber_table").value_or(0))};
  layout.interpreted_frame = {.has_mirror = jdk_ > 8, .may_hold_bci = jdk_ == 8};
}

void Reader::ReadThreads(VmLayout& layout) const {
  const Names thread = {"JavaThread", "Thread"};
  layout.thread.stack_base = Offset(thread, {"_stack_base"});
  layout.thread.stack_size = Offset(thread, {"_stack_size"});
  layout.thread.os_thread = Offset(thread, {"_osthread"});
  layout.thread.tid_in_os_thread = Offset({"OSThread"}, {"_thread_id"});
  layout.thread.state = Offset(thread, {"_thread_state"});
  layout.thread.anchor = Offset(thread, {"_anchor"});
  layout.thread.deoptimized_frames = Offset(thread, {"_vframe_array_head"});
  layout.thread.in_java = Need(tables_.Constant("_thread_in_Java"), thread, {"_thread_in_Java"});
  layout.thread.in_vm = Need(tables_.Constant("_thread_in_vm"), thread, {"_thread_in_vm"});
  layout.thread.in_native =
      Need(tables_.Constant("_thread_in_native"), thread, {"_thread_in_native"});
  layout.thread.pending_monitor = Offset(thread, {"_current_pending_monitor"});
  layout.thread.polled_pc = Offset(thread, {"_saved_exception_pc"});
  const Names anchor = {"JavaFrameAnchor"};
  layout.anchor = {Offset(anchor, {"_last_Java_sp"}), Offset(anchor, {"_last_Java_pc"}),
                   Offset(anchor, {"_last_Java_fp"}), Offset({"JavaCallWrapper"}, {"_anchor"}),
                   Size(anchor)};
  // The array's last member is its first element.
  const Names element = {"vframeArrayElement"};
  layout.deoptimized_frames = {Offset({"vframeArray"}, {"_frames"}),
                               Size({"vframeArray"}) - Size(element), Size(element),
                               Offset(element, {"_method"}), Offset(element, {"_bci"})};
}

void Reader::ReadThawing(const StubNames& stubs, VmLayout& layout) const {
  layout.thaw_stubs = {stubs.Find({"Cont thaw return barrier", "cont_returnBarrier"}),
                       stubs.Find({"Cont thaw return barrier exception", "cont_returnBarrierExc"}),
                       stubs.Find({"Cont thaw", "cont_thaw"})};
  // The tables have it from JDK 27, and outlast a change of the stub's name.
  const auto listed = tables_.StaticAddress({"StubRoutines"}, {"_cont_returnBarrier"});
  layout.thaw_return = listed ? Peek<uintptr_t>(*listed) : layout.thaw_stubs[0].begin;
}

}  // namespace

VmLayout ReadVmLayout(const VmTables& tables, const StubNames& stubs, int jdk_version,
                      size_t jni_env_offset) {
  const Reader reader(tables, jdk_version);
  VmLayout layout;
  reader.ReadCodeCache(layout);
  reader.ReadBlobs(layout);
  reader.ReadDebugInfo(layout);
  reader.ReadMethods(layout);
  reader.ReadThreads(layout);
  reader.ReadThawing(stubs, layout);
  layout.thread.jni_env = jni_env_offset;
  return layout;
}

}  // namespace candor
