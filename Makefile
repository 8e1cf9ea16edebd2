# make deps         install the packages (Debian, Ubuntu, WSL or Homebrew)
# make              the command, build/gradus, and the libraries
# make demo         train with and without attention, and draw the difference
# make data         download the Tatoeba Chinese-English corpus
# make lesson N=1   build and run a lesson
# make assignment N=1  check an assignment; docs/teaching.md has make handout and make grade
# make run P=my.c   build and run a program of your own
# make install      to PREFIX, /usr/local by default; also uninstall and dist
#
# make check        test what was edited since the last commit, and show the first cause
# make watch        the same at each save
# make test         every suite: in float, in double, and under ASan and UBSan
# make test T=lstm  one suite, one file of the core, or one part of your own
# make quick        every suite, without the sanitizers
# make mutants      plant bugs, and check that the tests name them; also mutants-all
# make parity       compare results with PyTorch, NLTK and sacreBLEU
# make bench        compare speed with PyTorch
# make experiment   rerun one of docs/results.md; docs/testing.md has the other checks
#
# REAL=double       64-bit numbers, for checking gradients
# DEBUG=1           ASan and UBSan, and a stack trace with each error
# PRODUCTS=cblas    the library for matrix products: onednn, cblas or loops
# PLAIN=1           without such a library, and without OpenMP

ifneq ($(filter deps,$(MAKECMDGOALS)),)
# The other goals go to a fresh make, which finds what was just installed.
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
deps:
	@sh examples/install_packages.sh
	@$(if $(OTHER_GOALS),MAKELEVEL=0 $(MAKE) --no-print-directory $(OTHER_GOALS))
$(OTHER_GOALS): deps
	@:
.PHONY: $(MAKECMDGOALS)
else

REAL ?= float
BUILD ?= build
PYTHON ?= python3
DOUBLE := $(filter double,$(REAL))
VARIANT := $(if $(DOUBLE),-double)$(if $(DEBUG),-debug)$(if $(PLAIN),-plain)
OUT := $(BUILD)$(if $(VARIANT),/$(patsubst -%,%,$(VARIANT)))

all: $(OUT)/gradus

# ---- What the compiler and the machine have ----

# $(call links,header,flags[,condition]) is the flags, if a program builds with them.
HASH := \#
links = $(shell printf '$(HASH)include <$(1)>\nchar holds[$(or $(3),1) ? 1 : -1];\nint main(void){return 0;}\n' | \
          $(CC) $(CPPFLAGS) $(SYSTEM_FLAGS) -x c - $(LDFLAGS) $(SYSTEM_LIBS) $(2) -o /dev/null \
          2>/dev/null && echo '$(2)')

ifeq ($(filter __STDC_EMBED_FOUND__,$(shell $(CC) -std=c23 -dM -E -x c /dev/null 2>/dev/null)),)
$(error Gradus is written in C23, which $(CC) lacks. Install GCC 16 (see docs/install.md), and name it with CC=)
endif

MACOS := $(filter Darwin,$(shell uname))
ifneq ($(MACOS),)
BREW := $(shell brew --prefix 2>/dev/null)
SYSTEM_FLAGS := -D_DARWIN_C_SOURCE $(if $(BREW),-isystem $(BREW)/include -isystem $(BREW)/opt/libomp/include)
SYSTEM_LIBS := $(addprefix -L,$(if $(BREW),$(wildcard $(BREW)/lib $(BREW)/opt/libomp/lib)))
OPENMP_CHOICE := -Xpreprocessor -fopenmp -lomp
else
OPENMP_CHOICE := -fopenmp
endif

OPENMP := $(if $(PLAIN),,$(call links,omp.h,$(OPENMP_CHOICE)))

# pkg-config's name for each library, and Debian's.
PACKAGES := gio-2.0:libglib2.0-dev pangocairo:libpango1.0-dev libpng:libpng-dev \
            jansson:libjansson-dev libxxhash:libxxhash-dev opencc:libopencc-dev \
            libprotobuf-c:libprotobuf-c-dev
MODULES := $(foreach package,$(PACKAGES),$(firstword $(subst :, ,$(package))))
module_flags = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1) 2>/dev/null))

include autograd/fast/backends/choose.mk

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
CFLAGS ?= $(if $(DEBUG),-Og -g,$(if $(DOUBLE),-O1 -g1,-O3 -g1))
CLANG := $(findstring clang,$(shell $(CC) --version))
# clang would warn of each loop that a slow build leaves unvectorized.
WARNINGS := -Wall -Wextra $(WERROR) $(if $(CLANG),-Wno-pass-failed)
# With this optimization, GCC 16.2 can get `n > 1 ? n : 1` wrong: see tests/autograd/test_compiler.c.
GCC_REPAIR := $(if $(CLANG),,-fno-ipa-bit-cp)
# These three -f flags let loops vectorize. Unlike -ffast-math, they keep NaN and infinity.
CORE_FLAGS := -std=c23 -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -I. $(CPPFLAGS) $(SYSTEM_FLAGS) $(WARNINGS) \
              -fno-math-errno -fno-trapping-math -ffp-contract=fast $(GCC_REPAIR) \
              $(filter-out -l%,$(or $(OPENMP),-fopenmp-simd)) \
              $(if $(DOUBLE),-DAG_DOUBLE) $(if $(DEBUG),-DAG_DEBUG $(SANITIZERS)) $(CFLAGS)
FLAGS := $(CORE_FLAGS) -I$(OUT)/generated $(call module_flags,$(MODULES)) $(call module_flags,check) \
         -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68
CORE_LIBS := $(LDFLAGS) $(SYSTEM_LIBS) $(BACKEND_LIBS) $(OPENMP) -pthread -lm $(if $(DEBUG),$(SANITIZERS))
LIBS = $(shell pkg-config --libs $(MODULES)) -lcsv $(CORE_LIBS)

# Objects depend on the first of these files, and the back end on both. Each changes only when its text does.
record = $(shell mkdir -p $(OUT) && echo '$(2)' | cmp -s - $(OUT)/$(1) || echo '$(2)' > $(OUT)/$(1))
$(call record,flags,$(CC) $(FLAGS))
$(call record,backend,$(BACKEND) $(BACKEND_FLAGS) $(BACKEND_LIBS))

# ---- Libraries ----

find = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
objects = $(patsubst %.c,$(OUT)/obj/%.o,$(1))

# The core needs only a compiler; the rest needs the packages.
CORE_FOLDERS := autograd nn/layers nn/optim nn/models nn/battery
PART_FOLDERS := nn/layers/cells nn/layers/scores nn/layers/normalizers nn/models/encoders \
                nn/models/architectures nn/models/searches nn/optim/optimizers
KINDS := autograd/accelerator.c autograd/fast/accelerator.c nn/layers/parts.c $(call find,$(PART_FOLDERS),*.c)
CORE := $(OUT)/libgradus-core.a
REST := $(OUT)/libgradus.a
CORE_OBJECTS := $(call objects,$(filter-out $(KINDS) $(OTHER_BACKENDS),$(call find,$(CORE_FOLDERS),*.c))) $(OUT)/obj/kinds.o
REST_OBJECTS := $(call objects,$(call find,nn/base nn/text nn/plot nn/translator nn/store nn/inspect nn/train nn/compare nn/export,*.c))
COMMAND_OBJECTS := $(call objects,$(call find,examples/cli,*.c))

# Rebuilding is parallel, unless the caller has chosen otherwise. A sub-make shares its parent's jobs.
ifeq ($(filter -j%,$(MAKEFLAGS))$(filter clean,$(MAKECMDGOALS))$(filter-out 0,$(MAKELEVEL)),)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
MAKEFLAGS += --no-print-directory

# A waiting OpenMP thread spins only briefly, so that programs can share cores (docs/performance.md).
# GCC's runtime reads the first setting, and clang's the second.
ifeq ($(OMP_WAIT_POLICY),)
export GOMP_SPINCOUNT ?= 700
export KMP_BLOCKTIME ?= 1
endif

$(OUT)/obj/%.o: %.c $(OUT)/flags
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(FLAGS) -MMD -MP -c $< -o $@

# Parts and the accelerator register themselves, so nothing refers to them. As one object with the lists
# that they join, they are still linked. Depending on the folders notices a file that was removed.
$(OUT)/obj/kinds.o: $(call objects,$(KINDS)) $(PART_FOLDERS)
	@$(CC) -r -nostdlib $(filter %.o,$^) -o $@

$(CORE): $(CORE_OBJECTS)
	@$(if $(NO_LIBRARY),echo "Products will be slow without oneDNN 2 or 3 or OpenBLAS. Run: make deps")
	@$(if $(PLAIN)$(OPENMP),,echo "OpenMP is missing, so only one core will work: with clang, install libomp-dev")
	@rm -f $@ && $(AR) rcs $@ $^

$(REST): $(REST_OBJECTS)
	@rm -f $@ && $(AR) rcs $@ $^

$(REST_OBJECTS) $(COMMAND_OBJECTS): | have-packages

have-packages:
	@missing=; command -v pkg-config >/dev/null || missing=" pkg-config"; \
	for package in $(PACKAGES); do \
	  pkg-config --exists $${package%:*} 2>/dev/null || missing="$$missing $${package#*:}"; done; \
	test -n "$(call links,csv.h,-lcsv)" || missing="$$missing libcsv-dev"; \
	command -v protoc >/dev/null || missing="$$missing protobuf-compiler"; \
	command -v protoc-gen-c >/dev/null || missing="$$missing protobuf-c-compiler"; \
	test -z "$$missing" || { echo "These packages are missing:$$missing. Run: make deps" >&2; exit 1; }

# ---- Programs ----

$(OUT)/gradus: $(COMMAND_OBJECTS) $(REST) $(CORE)
	@$(CC) $^ $(LIBS) -ldl -o $@

# Any other program is one file. If it includes only the core, it links only the core.
needs_rest = $(shell grep -lE 'include "nn/(nn\.h|base|text|plot|translator|store|inspect|train|compare|export)' $(1))
.SECONDEXPANSION:
$(OUT)/programs/%: $(OUT)/obj/%.o $$(if $$(call needs_rest,$$*.c),$(REST)) $(CORE)
	@mkdir -p $(@D)
	@$(CC) $^ $(if $(filter $(REST),$^),$(LIBS),$(CORE_LIBS)) -o $@
program = $(patsubst %.c,$(OUT)/programs/%,$(1))

run: $(call program,$(abspath $(P)))
	@$(or $<,echo "Name a program, as in: make run P=my.c"; exit 2) $(ARGS)

demo: have-packages $(OUT)/gradus $(call program,examples/demo.c)
	@mkdir -p $(BUILD)/demo
	@$(call program,examples/demo.c) $(BUILD)/demo

data:
	@sh examples/get_data.sh

clean:
	rm -rf $(BUILD)

# Each part keeps its own rules beside its source.
include $(call find,nn examples tests,*.mk)
-include $(call find,$(OUT)/obj,*.d)
.SECONDARY:
.DELETE_ON_ERROR:
.PHONY: all have-packages run demo data clean
endif
