# make install, make uninstall and make dist. See docs/install.md.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION = $(shell sed -n 's/^$(HASH)define NN_VERSION "\(.*\)"/\1/p' nn/base/version.h)
TO_PREFIX = $(DESTDIR)$(PREFIX)
TO_LIBDIR = $(DESTDIR)$(LIBDIR)

# Before version 1, each minor version may change the libraries' interface.
ifneq ($(MACOS),)
shared_name = lib$(1).$(basename $(VERSION)).dylib
link_name = lib$(1).dylib
shared_flags = -dynamiclib -install_name "$(LIBDIR)/$(call shared_name,$(1))"
else
shared_name = lib$(1).so.$(basename $(VERSION))
link_name = lib$(1).so
shared_flags = -shared -Wl,-soname,$(call shared_name,$(1)) -Wl,-rpath,'$$ORIGIN'
endif

# Shared libraries need position-independent code, which is slower. So they get a build of their
# own, which only `make install` asks for.
SHARED := $(patsubst $(BUILD)%,$(BUILD)/shared%,$(OUT))
shared:
	@$(MAKE) BUILD=$(BUILD)/shared link-shared \
	  CFLAGS='$(CFLAGS) -fPIC $(if $(MACOS),,-fno-semantic-interposition)'

link-shared: $(CORE_OBJECTS) $(REST_OBJECTS)
	@$(CC) $(call shared_flags,gradus-core) $(CORE_OBJECTS) $(CORE_LIBS) -o $(OUT)/gradus-core.shared
	@$(CC) $(call shared_flags,gradus) $(REST_OBJECTS) $(OUT)/gradus-core.shared $(LIBS) \
	  -o $(OUT)/gradus.shared

# Outside /usr/lib, the pkg-config file also tells a program where to find the library as it starts.
RPATH = $(if $(filter /usr/lib%,$(LIBDIR)),,-Wl,-rpath,$${libdir})
escape_spaces = $(subst $() ,\ ,$(1))

# $(call install_library,name,description,public modules,private modules,private libraries)
define install_library
install -m 644 $(OUT)/lib$(1).a "$(TO_LIBDIR)"
install -m 755 $(SHARED)/$(1).shared "$(TO_LIBDIR)/$(call shared_name,$(1))"
ln -sf $(call shared_name,$(1)) "$(TO_LIBDIR)/$(call link_name,$(1))"
printf '%s\n' 'prefix=$(call escape_spaces,$(PREFIX))' 'libdir=$(call escape_spaces,$(LIBDIR))' '' \
  'Name: $(1)' 'Description: $(2)' 'Version: $(VERSION)' 'Requires: $(3)' 'Requires.private: $(4)' \
  'Cflags: -I$${prefix}/include/gradus $(if $(DOUBLE),-DAG_DOUBLE)' \
  'Libs: -L$${libdir} $(RPATH) -l$(1) -lm' 'Libs.private: $(5)' > "$(TO_LIBDIR)/pkgconfig/$(1).pc"
chmod 644 "$(TO_LIBDIR)/pkgconfig/$(1).pc"
endef

install: all shared
	@install -d "$(TO_PREFIX)/bin" "$(TO_PREFIX)/share/man/man1" "$(TO_LIBDIR)/pkgconfig"
	@install -m 755 $(OUT)/gradus "$(TO_PREFIX)/bin"
	@$(if $(MPI),install -d "$(TO_PREFIX)/lib/gradus" && install -m 755 $(MPI_LIBRARY) "$(TO_PREFIX)/lib/gradus")
	@$(call install_library,gradus-core,Automatic differentiation and layers,,,$(CORE_LIBS))
	@$(call install_library,gradus,Neural machine translation,gradus-core glib-2.0,$(MODULES),-lcsv)
	@sh examples/install/headers.sh "$(TO_PREFIX)/include/gradus"
	@sh examples/install/manual.sh $(OUT)/gradus > $(OUT)/gradus.1
	@install -m 644 $(OUT)/gradus.1 "$(TO_PREFIX)/share/man/man1"
	@echo "Installed Gradus $(VERSION) in $(TO_PREFIX)"

library_files = lib$(1).a $(call shared_name,$(1)) $(call link_name,$(1)) pkgconfig/$(1).pc
uninstall:
	@rm -f "$(TO_PREFIX)/bin/gradus" "$(TO_PREFIX)/share/man/man1/gradus.1" \
	  $(foreach file,$(call library_files,gradus) $(call library_files,gradus-core),"$(TO_LIBDIR)/$(file)")
	@rm -rf "$(TO_PREFIX)/include/gradus" "$(TO_PREFIX)/lib/gradus"
	@echo "Removed Gradus from $(TO_PREFIX)"

dist:
	@git archive --prefix=gradus-$(VERSION)/ -o $(BUILD)/gradus-$(VERSION).tar.gz HEAD
	@echo "$(BUILD)/gradus-$(VERSION).tar.gz holds the last commit"

.PHONY: shared link-shared install uninstall dist
