# Chooses the back end for products: the one that PRODUCTS names, or else the first that the machine
# has. oneDNN is fast only on x86. The double build is for checking, and needs no library.
X86 := $(filter x86_64% amd64%,$(shell $(CC) -dumpmachine))
CANDIDATES := $(if $(PLAIN)$(DOUBLE),loops,$(or $(PRODUCTS),$(if $(X86),onednn) cblas loops))

# ONEDNN may name a folder in which oneDNN is installed. With the last flag, the libraries that it
# needs are found there too, such as a C++ library newer than the system's.
in_folder = -isystem $(1)/include -L$(1)/lib -Wl,-rpath,$(1)/lib $(if $(MACOS),,-Xlinker --disable-new-dtags)
ONEDNN_FLAGS := $(strip $(if $(ONEDNN),$(call in_folder,$(abspath $(ONEDNN)))) -ldnnl)

# Each gives the flags to build with, or nothing if the library is missing or will not do.
try_onednn = $(call links,dnnl.h,$(ONEDNN_FLAGS),DNNL_VERSION_MAJOR == 2 || DNNL_VERSION_MAJOR == 3)
try_cblas = $(if $(MACOS),$(call links,Accelerate/Accelerate.h,-framework Accelerate),$(try_openblas))
try_openblas = $(call links,cblas.h,$(or $(strip $(call module_flags,openblas) \
                 $(shell pkg-config --libs openblas 2>/dev/null)),-lopenblas),sizeof &openblas_get_config)
try_loops = -lm

BACKEND :=
$(foreach name,$(CANDIDATES),$(if $(BACKEND),, \
  $(eval FOUND := $(try_$(name)))$(if $(FOUND),$(eval BACKEND := $(name)))))
$(if $(BACKEND),,$(error PRODUCTS=$(PRODUCTS) cannot be built here. It can be onednn (which needs \
  libdnnl-dev, of version 2 or 3), cblas (libopenblas-openmp-dev, or macOS) or loops))

# A library that is named does every product, even where kernel.c would be faster.
BACKEND_FLAGS := $(filter -isystem%,$(subst -isystem ,-isystem,$(FOUND))) $(if $(PRODUCTS),-DAG_NO_OWN_KERNEL)
BACKEND_LIBS := $(filter-out -isystem% -lm,$(subst -isystem ,-isystem,$(FOUND)))
OTHER_BACKENDS := $(filter-out %/$(BACKEND).c,$(wildcard autograd/fast/backends/*.c))
NO_LIBRARY := $(if $(PLAIN)$(DOUBLE)$(PRODUCTS),,$(filter loops,$(BACKEND)))

# Only these files are compiled again when the choice changes.
CHOSEN_OBJECTS := $(OUT)/obj/autograd/fast/backends/$(BACKEND).o $(OUT)/obj/autograd/fast/kernel.o
$(CHOSEN_OBJECTS): $(OUT)/backend
$(OUT)/obj/autograd/fast/backends/%.o $(OUT)/obj/autograd/fast/kernel.o: FLAGS += $(BACKEND_FLAGS)
