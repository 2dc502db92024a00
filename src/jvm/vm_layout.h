#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "src/base/address.h"

namespace candor {

// An integer field, whose width differs between versions.
struct IntField {
  int32_t In(uintptr_t object) const {
    if (width == 1) return Peek<int8_t>(object + offset);
    if (width == 4) return Peek<int32_t>(object + offset);
    return is_unsigned ? Peek<uint16_t>(object + offset) : Peek<int16_t>(object + offset);
  }

  uint16_t offset = 0;
  uint8_t width = 0;
  bool is_unsigned = false;
};

// A part of a code blob. Versions keep its address, its distance from the blob, or its distance
// from another part or from a block that the blob points to.
struct BlobPart {
  uintptr_t In(uintptr_t blob) const {
    return (base == kBlobItself ? blob : Peek<uintptr_t>(blob + base)) +
           (distance.width == 0 ? 0 : distance.In(blob)) +
           (further.width == 0 ? 0 : further.In(blob));
  }

  static constexpr uint16_t kBlobItself = UINT16_MAX;
  uint16_t base = kBlobItself;
  IntField distance{};
  IntField further{};
};

// Where this JVM keeps what a stack walk reads, in terms that hold for every version: plain data,
// for a signal handler. Members of type size_t are offsets unless their names say otherwise.
struct VmLayout {
  // The JavaThread that holds this JNIEnv.
  uintptr_t ThreadOf(const void* jni) const {
    return reinterpret_cast<uintptr_t>(jni) - thread.jni_env;
  }

  AddressRange StackOf(uintptr_t java_thread) const {
    const auto base = Peek<uintptr_t>(java_thread + thread.stack_base);
    return {base - Peek<size_t>(java_thread + thread.stack_size), base};
  }

  struct CodeHeap {
    AddressRange reserved;
    uintptr_t segment_map;
    uintptr_t committed_end_at, map_end_at;  // the addresses of fields, since both grow
    int segment_shift;
  };
  std::array<CodeHeap, 4> heaps{};
  AddressRange code_cache{};
  AddressRange interpreter{};
  uintptr_t call_stub_return = 0;
  uintptr_t thaw_return = 0;  // stands for a virtual thread's frozen frames; zero before JDK 21
  std::array<AddressRange, 3> thaw_stubs{};

  struct {
    size_t header_size, used;
  } heap_block{};
  struct {
    size_t least_size, name;
    IntField size, header_size, frame_words, frame_complete;
    BlobPart code;
  } blob{};
  struct {
    size_t header_size, method;
    IntField compile_id, tier, original_pc;
    BlobPart stubs, deopt_handler, deopt_method_handle_handler;
    BlobPart pc_descs, pc_descs_end, scopes, scopes_end, metadata, metadata_end;
    int excluded_byte_values;  // by the encoding of numbers in the scopes
  } nmethod{};
  struct {
    size_t size, pc_offset, scope;
  } pc_desc{};
  struct {
    size_t const_method, constants, code_size, idnum, name_index, bytecodes;
    size_t pool_holder, pool_entries, jmethod_ids, symbol_length, symbol_body;
    size_t class_methods, array_length, array_items;
    bool id_points_to_it;  // else a jmethodID is only a number
  } method{};
  struct {
    size_t signature_index, flags, const_method_words, class_name, class_constants;
    int32_t has_lines;  // among the flags
  } names{};
  struct {
    size_t jni_env, stack_base, stack_size, state, anchor, deoptimized_frames, pending_monitor;
    size_t polled_pc, os_thread, tid_in_os_thread;
    int32_t in_java, in_vm, in_native;
  } thread{};
  struct {
    size_t sp, pc, fp, in_call_wrapper, size;
  } anchor{};
  struct {
    size_t count, first, stride, method, bci;
  } deoptimized_frames{};
  struct {
    bool has_mirror;    // a slot after the method's
    bool may_hold_bci;  // in place of the bytecode's address, during a collection
  } interpreted_frame{};
};

}  // namespace candor
