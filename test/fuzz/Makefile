# Builds the fuzzers for scripts/fuzz, from the repository's root, into OUT. Bazel has one
# configuration, with GCC, and a second would make it compile everything again.

CXXFLAGS := -std=c++20 -O1 -gline-tables-only -I. -DFMT_HEADER_ONLY -D_GLIBCXX_ASSERTIONS \
  -isystem $(LIBUNWIND)/include -fno-sanitize-recover=all
SANITIZERS := address,undefined,float-cast-overflow

objects = $(patsubst %.cc,$(OUT)/objects/%.o,$(wildcard $(1)))

OPTIONS := $(call objects,test/fuzz/require.cc test/fuzz/option_checks.cc src/formats/safe_text.cc \
  src/options/*.cc src/profile/event_table.cc src/profile/warning.cc)
PROFILES := $(OUT)/objects/page_text.o $(call objects,test/formats/profiles.cc \
  $(addprefix test/fuzz/,profile_checks.cc require.cc soundness.cc) \
  src/formats/*.cc src/formats/*/*.cc src/jvm/launch.cc src/jvm/names.cc \
  src/profile/*.cc src/analysis/edit/*.cc src/analysis/explain/*.cc src/analysis/methods/*.cc)
PROFILES := $(filter-out %/diff_text.o %/ledger_metrics.o,$(PROFILES))

$(OUT)/options: $(OPTIONS)
$(OUT)/launch: $(OPTIONS) $(call objects,src/jvm/launch.cc src/agent/container_limits.cc)
$(OUT)/commands: $(OPTIONS) $(call objects,src/server/command.cc src/server/http.cc src/server/token.cc \
  src/output/pieces.cc)
$(OUT)/collapsed $(OUT)/pprof $(OUT)/jfr $(OUT)/hpl: $(PROFILES)
$(OUT)/classfile: $(call objects,test/fuzz/require.cc src/classfile/*.cc)
$(OUT)/elf: $(call objects,test/fuzz/require.cc test/fuzz/elf/fake_loader.cc \
  $(filter-out %/loader.cc,$(wildcard src/native/*.cc)))

# Tracing each comparison of the edit distance takes most of the time, and finds nothing.
$(OUT)/objects/src/options/text.o: CXXFLAGS += -fno-sanitize-coverage=trace-cmp

# ASan needs the shared libstdc++; the static one supplies only the demangler.
$(addprefix $(OUT)/,options launch commands collapsed pprof jfr hpl elf classfile): $(OUT)/%: $(OUT)/objects/test/fuzz/%/target.o
	clang++ -fsanitize=fuzzer,$(SANITIZERS) $^ -o $@ -lstdc++ -l:libstdc++.a -lz \
	  $(LIBUNWIND)/lib/libunwind-$(MACHINE).a

$(OUT)/objects/%.o: %.cc
	mkdir -p $(@D)
	clang++ -fsanitize=fuzzer-no-link,$(SANITIZERS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(OUT)/objects/page_text.o: $(wildcard src/formats/html/page/*)
	mkdir -p $(@D)
	src/formats/html/embed.sh $^ | clang++ $(CXXFLAGS) -x c++ -c - -o $@

-include $(shell find $(OUT) -name '*.d')
