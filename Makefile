# `make install PREFIX=...` builds and installs the program and the C library. docs/c.md describes the result.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
PROFILE ?= release
CARGO ?= cargo
CARGO_TARGET_DIR ?= target

BUILT = $(CARGO_TARGET_DIR)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
CAPI = crates/spvx-capi
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
SHARED = libspvx_capi.$(if $(filter Darwin,$(shell uname)),dylib,so)
FILL = sed -e 's|@PREFIX@|$(abspath $(PREFIX))|' -e 's|@LIBDIR@|$(abspath $(LIBDIR))|' \
	-e 's|@VERSION@|$(VERSION)|' -e 's|@SHARED@|$(SHARED)|'

root = $(DESTDIR)$(abspath $(PREFIX))
lib = $(DESTDIR)$(abspath $(LIBDIR))

.PHONY: build install install-built
.NOTPARALLEL:

build:
	$(CARGO) build --locked --profile $(PROFILE) --package spvx-cli --package spvx-capi

install: build install-built

# This needs no Rust: `make && sudo make install-built`.
install-built:
	install -d "$(root)/bin" "$(root)/include/spvx/spirv-tools" "$(lib)/pkgconfig" "$(lib)/cmake/spvx"
	install -m 755 $(BUILT)/spvx "$(root)/bin"
	install -m 755 $(BUILT)/$(SHARED) "$(lib)"
	install -m 644 $(BUILT)/libspvx_capi.a "$(lib)"
	install -m 644 $(CAPI)/include/spvx.h "$(root)/include/spvx"
	install -m 644 $(CAPI)/include/spirv-tools/* "$(root)/include/spvx/spirv-tools"
	$(FILL) $(CAPI)/install/spvx.pc.in > "$(lib)/pkgconfig/spvx.pc"
	$(FILL) $(CAPI)/install/spvx-config.cmake.in > "$(lib)/cmake/spvx/spvx-config.cmake"
	$(FILL) $(CAPI)/install/spvx-config-version.cmake.in > "$(lib)/cmake/spvx/spvx-config-version.cmake"
	cd "$(root)" && install -d share/bash-completion/completions share/zsh/site-functions share/fish/vendor_completions.d
	$(BUILT)/spvx completions bash > "$(root)/share/bash-completion/completions/spvx"
	$(BUILT)/spvx completions zsh > "$(root)/share/zsh/site-functions/_spvx"
	$(BUILT)/spvx completions fish > "$(root)/share/fish/vendor_completions.d/spvx.fish"
	$(BUILT)/spvx man "$(root)/share/man/man1"
