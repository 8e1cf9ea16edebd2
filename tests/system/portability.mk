# make portability: the suites on other compilers, libraries and processors.
# It needs OpenBLAS, clang 22 with libomp, qemu-user and libc6-dev-arm64-cross. ONEDNNS lists folders in
# which other versions of oneDNN are installed, such as conda-forge's oldest and newest. ARM64_TOOLS is
# the folder of conda-forge's gcc_impl_linux-aarch64, since Debian 12's cross compiler lacks C23.

ARM64_PREFIX = $(or $(ARM64_TOOLS),$(error Set ARM64_TOOLS to the cross compiler's folder))/bin/aarch64-conda-linux-gnu-
ARM64_SYSTEM = /usr/aarch64-linux-gnu
ARM64_PACKAGES = $(abspath $(BUILD))/arm64-packages/usr
ARM64_LIBRARIES = $(ARM64_PACKAGES)/lib/aarch64-linux-gnu
ON_ARM64 = CC='$(ARM64_PREFIX)gcc --sysroot=/ -isystem $(ARM64_SYSTEM)/include -B$(ARM64_SYSTEM)/lib' \
           BUILD=$(BUILD)/arm64 EMULATOR='qemu-aarch64 -L $(ARM64_SYSTEM)' \
           LDFLAGS='-static -L$(ARM64_LIBRARIES) -L$(ARM64_LIBRARIES)/openblas-openmp' \
           CPPFLAGS='-isystem $(ARM64_PACKAGES)/include -isystem $(ARM64_PACKAGES)/include/aarch64-linux-gnu/openblas-openmp' \
           PKG_CONFIG_LIBDIR=$(ARM64_LIBRARIES)/pkgconfig

$(BUILD)/arm64-packages/usr:
	@sh tests/system/arm64_packages.sh $(@D)

# $(call expect,back end,formats) has test_backend.c check that a build is the one that was meant.
expect = EXPECT_BACKEND='$(1)' EXPECT_KERNELS='$(2)'

# Stands in for a version of oneDNN that will not do.
$(BUILD)/onednn1/include/dnnl.h:
	@mkdir -p $(@D) $(BUILD)/onednn1/lib && echo '$(HASH)define DNNL_VERSION_MAJOR 1' > $@

portability: export DOUBLE_RESULTS = $(BUILD)/double-results
portability: $(BUILD)/onednn1/include/dnnl.h
	$(if $(ONEDNNS),,$(error Set ONEDNNS to the folders of other versions of oneDNN))
	@$(MAKE) suites REAL=double
	$(call expect,plain loops) $(MAKE) suites CORE_ONLY=1 PLAIN=1
	$(call expect,OpenBLAS) $(MAKE) suites PRODUCTS=cblas
	$(call expect,OpenBLAS) $(MAKE) suites T=backend ONEDNN=$(BUILD)/onednn1
	for folder in $(ONEDNNS) ''; do for most in ALL AVX2; do \
	  $(call expect,oneDNN,f32 int8) DNNL_MAX_CPU_ISA=$$most $(MAKE) suites CORE_ONLY=1 PRODUCTS=onednn ONEDNN=$$folder || exit; \
	done; done
	$(call expect,oneDNN,f32 int16 int8) DNNL_MAX_CPU_ISA=AVX2 $(MAKE) suites CORE_ONLY=1
	$(MAKE) quick CC=clang-22 BUILD=$(BUILD)/clang
	for suite in gemm int8 ops; do $(MAKE) suites T=$$suite EMULATOR='qemu-x86_64 -cpu Nehalem' || exit; done
	@$(MAKE) arm64-test

arm64-test: export DOUBLE_RESULTS = $(BUILD)/double-results
arm64-test: $(BUILD)/arm64-packages/usr
	@$(MAKE) suites REAL=double T=properties
	$(call expect,OpenBLAS) $(MAKE) suites CORE_ONLY=1 $(ON_ARM64)
	OBJDUMP=$(ARM64_PREFIX)objdump sh tests/system/arm64_vectors.sh $(BUILD)/arm64/obj

.PHONY: portability arm64-test
