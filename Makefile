# make [all] | deps | demo | check | check-engines | bench | fuzz | install | uninstall | dist | deb | clean
# Honours CC, CFLAGS, CPPFLAGS, LDFLAGS, LDLIBS, PKG_CONFIG, PREFIX and DESTDIR. V=1 shows the commands.
# FONT=FILE is the font of PNG pictures, in place of DejaVu Sans Mono.
# SANITIZE=address,undefined (or thread) builds and tests in a folder of its own.

BUILD_PACKAGES := gcc libc6-dev pkg-config libsndfile1-dev libmpg123-dev libogg-dev libvorbis-dev libaubio-dev \
	libfftw3-dev libjansson-dev nettle-dev libpng-dev libfreetype-dev fonts-dejavu-core libode-dev \
	libsdl2-dev librubberband-dev libncurses-dev libuchardet-dev libavformat-dev libzip-dev libunistring-dev libassimp-dev \
	libmeshoptimizer-dev libstb-dev libwebp-dev
BUILD_PACKAGES += libpango1.0-dev fontconfig fonts-lato fonts-noto-core fonts-wqy-microhei zlib1g-dev \
	clang lld wasi-libc libclang-rt-dev-wasm32
CHECK_PACKAGES := check python3-pytest python3-pytest-xdist python3-jsonschema python3-numpy git git-lfs jq sox \
	libsox-fmt-mp3 lame flac vorbis-tools opus-tools ffmpeg librsvg2-bin mandoc libxml2-utils parallel socat tmux xvfb \
	xauth xdotool zsh locales assimp-utils chromium godot3-server mono-mcs nodejs tiled dpkg-dev g++
BENCH_PACKAGES := chromium python3-numpy jq sox libsox-fmt-mp3 lame vorbis-tools time aubio-tools voro++ assimp-utils tmux
ENGINE_PACKAGES := godot3 libgl1-mesa-dri love gcc-mingw-w64-x86-64-win32 wine wine64
FUZZ_PACKAGES := clang libclang-rt-dev

comma := ,

ifneq ($(filter deps,$(MAKECMDGOALS)),)
# The other goals need a fresh make, which sees what was installed. Alone, deps prepares for `make check`.
GOALS := $(filter-out deps,$(MAKECMDGOALS))
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq
FOR_CHECK := $(if $(filter check check-engines,$(or $(GOALS),check)),$(CHECK_PACKAGES))
PACKAGES := $(BUILD_PACKAGES) $(EXTRA_PACKAGES) $(FOR_CHECK) $(if $(FOR_CHECK),$(if $(shell command -v npm),,npm)) \
	$(if $(filter bench,$(GOALS)),$(BENCH_PACKAGES)) $(if $(filter fuzz%,$(GOALS)),$(FUZZ_PACKAGES)) \
	$(if $(filter check-engines,$(GOALS)),$(ENGINE_PACKAGES)) $(if $(filter deb,$(GOALS)),dpkg-dev)

deps:
	@if dpkg-query -W -f '$${db:Status-Status}\n' $(PACKAGES) 2>&1 | grep -qvx installed; then \
		$(APT) update && $(APT) install -y --no-install-recommends $(PACKAGES); fi
	@$(if $(FOR_CHECK),test -d build/node_modules/gltf-validator || \
		npm install --silent --no-audit --no-fund --fetch-retries 0 --prefix build gltf-validator || \
		echo 'npm could not fetch gltf-validator$(comma) so one test will be skipped.')
$(GOALS): deps
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $@
.PHONY: $(MAKECMDGOALS)
.NOTPARALLEL:
else

VERSION := $(shell sed -n 's/.*RP_VERSION "\(.*\)"/\1/p' lib/base/version.h)
PREFIX ?= /usr/local
# The number changes only if a program that was linked with librp.so would break.
ifeq ($(shell uname),Darwin)
SONAME := librp.1.dylib
SHARED_LINK := librp.dylib
SHARED_FLAGS = -dynamiclib -install_name $(PREFIX)/lib/$(SONAME)
ONLY_NEEDED := -Wl,-dead_strip_dylibs
SYSTEM_LIBS := -liconv
else
SONAME := librp.so.1
SHARED_LINK := librp.so
SHARED_FLAGS = -shared -Wl,-soname,$(SONAME),--exclude-libs,ALL,-z,defs
ONLY_NEEDED := -Wl,--as-needed
endif
export PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
# Debian's own, which sees Debian's modules.
PYTHON ?= /usr/bin/python3
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
show = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@echo '  $(1) $@';)

# ---- What can be built here

lacks = $(shell $(PKG_CONFIG) --exists $(1) || echo yes)
NO_SOUND := $(call lacks,sdl2 rubberband)
NO_CURSES := $(call lacks,ncursesw)
NO_ODE := $(call lacks,ode)
NO_PANGO := $(call lacks,pangocairo)
WASM_CC ?= $(filter %ccache,$(CC)) clang --target=wasm32-wasi
NO_WASM := $(shell for part in file-name=libc.a libgcc-file-name prog-name=wasm-ld; do \
	test -f "$$($(WASM_CC) -print-$$part 2>/dev/null)" || echo yes; done)
LEFT_OUT := $(if $(NO_SOUND)$(NO_PANGO),play) $(if $(NO_SOUND)$(NO_CURSES),edit) $(if $(NO_ODE),fracture)
UNBUILDABLE := $(if $(NO_SOUND),cmd/transport/% tests/unit/test_player%) \
	$(if $(NO_ODE),$(shell grep -rl 'ode/ode.h\|debris/[a-z]*\.h' lib tests --include='*.c'))

sources = $(filter-out $(UNBUILDABLE),$(wildcard $(1)))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
ALL_TOOLS := $(patsubst cmd/rp-%.c,%,$(wildcard cmd/rp-*.c))
PROGRAMS := $(patsubst %,$(BUILD)/bin/rp-%,$(filter-out $(LEFT_OUT),$(ALL_TOOLS)))
UNIT_TESTS := $(patsubst tests/unit/%.c,%,$(call sources,tests/unit/test_*.c))
FUZZERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(call sources,tests/fuzz/fuzz_*.c))

# ---- Building

ask = $(foreach package,$(2),$(shell $(PKG_CONFIG) --silence-errors $(1) $(package)))
CORE := sndfile libmpg123 vorbisenc vorbis ogg jansson nettle zlib fftw3f
LINKED := libpng freetype2 $(if $(NO_ODE),,ode) $(if $(NO_SOUND),,sdl2 rubberband) $(if $(NO_CURSES),,ncursesw)
# PACKAGE:LIBRARY. These are loaded only when a file needs them.
LOADED := libavformat:avformat uchardet:uchardet libzip:zip assimp:assimp meshoptimizer:meshoptimizer libwebp:webp
INCLUDES := $(sort $(filter -I%,$(call ask,--cflags,aubio $(CORE) $(LINKED) pangocairo stb \
	$(foreach pair,$(LOADED),$(firstword $(subst :, ,$(pair)))))))
# Contraction would make results differ between processors. _GNU_SOURCE shows what the BSDs show unasked.
RP_CFLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -ffp-contract=off -fno-math-errno -pthread -Ilib -Icmd \
	-I$(BUILD)/made $(INCLUDES:-I%=-isystem %)
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)

# An archive where there is one: the shared aubio brings in all of FFmpeg, and each library slows the start.
archive = $(or $(wildcard $(call ask,--variable=libdir,$(2))/lib$(1).a),$(call ask,--libs-only-L,$(2)) -l$(1))
CORE_LIBS := $(call archive,aubio,aubio) -lfftw3f_threads $(call ask,--libs,$(CORE)) \
	$(call archive,unistring,sndfile) $(SYSTEM_LIBS) -lm
LIBS := $(call ask,--libs,$(LINKED)) $(CORE_LIBS)
# A tool loads only the libraries that it calls.
LINK = $(call show,LINK) mkdir -p $(@D) && \
	$(CC) -pthread $(SANITIZER_FLAGS) $(CFLAGS) $(ONLY_NEEDED) $(LDFLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

RUNTIME := $(addprefix $(BUILD)/runtime/,rp_runtime.c rp_runtime.h LICENSE)

all: $(PROGRAMS) $(RUNTIME) $(BUILD)/$(SONAME)
	@$(if $(NO_SOUND),echo 'Left out rp-play and rp-edit: they need libsdl2-dev and librubberband-dev.')
	@$(if $(NO_PANGO),echo 'Left out rp-play: it needs libpango1.0-dev.')
	@$(if $(NO_WASM),echo 'Left out the web page: it needs clang$(comma) lld$(comma) wasi-libc and libclang-rt-dev-wasm32.')
	@$(if $(NO_CURSES),echo 'Left out rp-edit: it needs libncurses-dev.')
	@$(if $(NO_ODE),echo 'Left out rp-fracture: it needs libode-dev.')

$(BUILD)/obj/%.o: %.c | $(BUILD)/made/located.h
	$(call show,CC) mkdir -p $(@D) && \
	$(CC) $(RP_CFLAGS) $(SANITIZER_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
$(BUILD)/obj/tests/%.o: RP_CFLAGS += -Itests
# One object serves both libraries. Hidden names cost a tool nothing, and rptools.h shows its own.
$(BUILD)/obj/lib/%.o: RP_CFLAGS += -fPIC -fvisibility=hidden

$(BUILD)/made/located.h: lib/base/locate
	$(call show,FIND) mkdir -p $(@D) && $< '$(FONT)' $(LOADED) >$@
# A file that is built in, as a list of its bytes.
$(BUILD)/made/%.inc: %
	@mkdir -p $(@D) && od -An -v -to1 $< | sed "s/[0-7][0-7]*/'\\\\&',/g" >$@
built_in = $(patsubst %,$(BUILD)/made/%.inc,$(shell sed -n 's/^.include "\(lib.*\)\.inc"/\1/p' $(1)))
$(foreach file,lib/pulse/weights.c lib/engines/godot_files.c lib/engines/page_files.c,\
	$(eval $(call objects,$(file)) tidy/$(file): $(call built_in,$(file))))

# The web page's WebAssembly, which every variety of build shares.
wasm_objects = $(patsubst %.c,build/wasm/%.o,$(wildcard $(1)))
WASM_LINK = $(call show,LINK) mkdir -p $(@D) && $(WASM_CC) -s -Wl,--stack-first,-z,stack-size=262144 -o $@ $^
build/wasm/%.o: %.c
	$(call show,WASM) mkdir -p $(@D) && $(WASM_CC) -std=c11 -D_GNU_SOURCE -Wall -Wextra -ffp-contract=off -Ilib \
		$(if $(filter %/raster.c,$<),-O3,-Os) -mbulk-memory -mnontrapping-fptoint -fvisibility=hidden -MMD -MP -c -o $@ $<
build/wasm/page.wasm: $(call wasm_objects,lib/runtime/*.c lib/scene/*.c lib/game/*.c lib/engines/page/*.c)
	$(WASM_LINK) -mexec-model=reactor -Wl,--export-dynamic,--allow-undefined
$(BUILD)/obj/lib/engines/page_files.o: $(if $(NO_WASM),,$(BUILD)/made/build/wasm/page.wasm.inc)
$(BUILD)/obj/lib/engines/page_files.o: RP_CFLAGS += $(if $(NO_WASM),,-DRP_HAS_WASM)

$(BUILD)/librp.a: $(call objects,lib/*/*.c)
$(BUILD)/libcli.a: $(call objects,cmd/cli/*.c cmd/transport/*.c)
$(BUILD)/libtest.a: $(call objects,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
$(BUILD)/%.a:
	$(call show,AR) rm -f $@ && $(AR) qcs $@ $^
# It takes from the archive only what the interface reaches.
$(BUILD)/$(SONAME): $(call objects,lib/api/*.c) $(BUILD)/librp.a
	$(LINK) $(SHARED_FLAGS)

$(BUILD)/runtime/rp_runtime.%: $(wildcard lib/runtime/*)
	$(call show,JOIN) mkdir -p $(@D) && lib/runtime/amalgamate $* >$@
$(BUILD)/runtime/LICENSE: lib/runtime/LICENSE
	@mkdir -p $(@D) && cp $< $@

# A tool is cmd/rp-NAME.c and whatever is in cmd/NAME/.
.SECONDEXPANSION:
$(BUILD)/bin/rp-%: $(BUILD)/obj/cmd/rp-%.o $$(call objects,cmd/$$*/*.c) $(BUILD)/libcli.a $(BUILD)/librp.a
	$(LINK)
$(BUILD)/bin/rp-play: LIBS += $(call ask,--libs,pangocairo)
print-libs:
	@echo $(ONLY_NEEDED) $(CORE_LIBS)

demo: export PATH := $(abspath $(BUILD)/bin):$(PATH)
demo: $(patsubst %,$(BUILD)/bin/rp-%,beats place respeed validate wave export)
	rp-beats samples/drive.ogg | rp-place --auto | rp-respeed --speed 800 -o $(BUILD)/demo.json
	rp-validate $(BUILD)/demo.json
	rp-wave $(BUILD)/demo.json --from 20 --to 28
	rp-export $(BUILD)/demo.json --format html -o $(BUILD)/demo.html
	@echo 'To play it, open $(BUILD)/demo.html in a browser.'

# ---- Testing

$(BUILD)/tests/test_%: $(BUILD)/obj/tests/unit/test_%.o $(BUILD)/libtest.a $(BUILD)/libcli.a $(BUILD)/librp.a
	$(LINK) $(call ask,--libs,check)
$(BUILD)/tests/replay_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/obj/tests/fuzz/replay_inputs.o $(BUILD)/librp.a
	$(LINK)
$(BUILD)/tests/faults.so: tests/cli/faults.c
	$(call show,CC) mkdir -p $(@D) && $(CC) $(RP_CFLAGS) $(CFLAGS) -shared -fPIC -o $@ $<

test-programs: all $(addprefix $(BUILD)/tests/,$(UNIT_TESTS) $(FUZZERS:%=replay_%) faults.so)
unit/%: $(BUILD)/tests/%
	@$<
replay/%: $(BUILD)/tests/replay_%
	@$< tests/fuzz/$*/*

# TESTS narrows the command-line tests, as in TESTS='tests/cli/test_place.py -k snap'.
TESTS ?= tests/cli
# More workers than cores, since the tests of the two screens mostly wait.
PYTEST = RP_BUILD=$(BUILD) $(PYTHON) -B -m pytest -q -rs -n $$(($$(nproc || getconf _NPROCESSORS_ONLN) + 1)) -p no:cacheprovider
check: $(UNIT_TESTS:%=unit/%) $(FUZZERS:%=replay/%)
check check-cli: all $(BUILD)/tests/faults.so
	$(PYTEST) $(TESTS)

# What uses threads, for SANITIZE=thread.
check-threads: $(filter-out %-import %-export %-mix %-play,$(PROGRAMS)) unit/test_player
	$(PYTEST) tests/cli/test_threads.py tests/cli/test_edit.py -k 'thread or starts or playback'

# The runtime under Wine and LÖVE too, Godot's exported pack, and the syntax of Godot 4: slow to install.
check-engines: all
	RP_ALL_ENGINES=1 $(PYTEST) tests/cli/test_conformance.py tests/cli/test_godot.py

bench: all
	@for script in tests/bench/bench_*.py; do RP_BUILD=$(BUILD) $(PYTHON) -B $$script || exit; done

FUZZ_SECONDS ?= 300
fuzz: $(FUZZERS:%=fuzz-%)
fuzz-library:
	@$(MAKE) --no-print-directory $(FUZZ_SETTINGS) build/fuzz/librp.a
FUZZ_SETTINGS := CC=clang CFLAGS='-O1 -g' BUILD=build/fuzz SANITIZE=fuzzer-no-link,address,undefined
fuzz-%: fuzz-library
	@$(MAKE) --no-print-directory $(FUZZ_SETTINGS) build/fuzz/fuzz_$*
	@mkdir -p build/fuzz/found/$*
	build/fuzz/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=20 -verbosity=0 \
		-print_final_stats=1 -artifact_prefix=build/fuzz/$*- build/fuzz/found/$* tests/fuzz/$*
$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/librp.a
	$(LINK) -fsanitize=fuzzer

FILES = $(wildcard cmd/*.c cmd/*/*.c lib/*/*.c lib/*/*/*.c tests/*/*.c samples/*/*.c)
tidy: $(addprefix tidy/,$(FILES))
EMBEDDERS := $(addprefix tidy/tests/,cli/embedded_game.c conformance/driver.c bench/frames.c)
$(EMBEDDERS): RP_CFLAGS += -I$(BUILD)/runtime
$(EMBEDDERS): $(RUNTIME)
tidy/%: $(BUILD)/made/located.h
	@clang-tidy --quiet $* -- $(RP_CFLAGS) -Itests -fno-caret-diagnostics

# ---- Installing

ROOT = '$(DESTDIR)$(PREFIX)'
put = mkdir -p $(ROOT)/$(2) && install -m $(or $(3),644) $(1) $(ROOT)/$(2)
install: all $(BUILD)/librp.a
	$(call put,$(PROGRAMS),bin,755)
	for section in 1 3 5 7; do $(call put,man/*.$$section,share/man/man$$section) || exit; done
	$(call put,lib/api/rptools.h,include)
	$(call put,$(BUILD)/librp.a $(BUILD)/$(SONAME),lib)
	ln -sf $(SONAME) $(ROOT)/lib/$(SHARED_LINK)
	mkdir -p $(ROOT)/lib/pkgconfig $(ROOT)/$(ZSH_COMPLETIONS) $(ROOT)/share/bash-completion/completions
	sed -e 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|; s|@LIBS@|$(strip $(CORE_LIBS))|' \
		$(if $(filter /usr,$(PREFIX)),-e 's| -Wl$(comma)-rpath[^ ]*||') lib/api/librp.pc.in >$(ROOT)/lib/pkgconfig/librp.pc
	chmod 644 $(ROOT)/lib/pkgconfig/librp.pc
	$(call put,lib/level/rp-level.schema.json,share/rptools)
	$(call put,$(RUNTIME),share/rptools/runtime)
	cp -R samples $(ROOT)/share/rptools/ && chmod -R u+w,go=rX $(ROOT)/share/rptools
	$(call put,README COPYING,share/doc/rptools)
	install -m 644 cmd/completion/rptools.zsh $(ROOT)/$(ZSH_COMPLETIONS)/_rptools
	for tool in $(notdir $(PROGRAMS)); do \
		install -m 644 cmd/completion/rptools.bash $(ROOT)/share/bash-completion/completions/$$tool || exit; done
ZSH_COMPLETIONS = share/zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)

uninstall:
	for tool in $(ALL_TOOLS:%=rp-%); do rm -f $(ROOT)/bin/$$tool $(ROOT)/share/bash-completion/completions/$$tool; done
	for page in $(notdir $(wildcard man/*)); do rm -f $(ROOT)/share/man/man$${page##*.}/$$page; done
	rm -f $(ROOT)/include/rptools.h $(ROOT)/$(ZSH_COMPLETIONS)/_rptools
	rm -f $(addprefix $(ROOT)/lib/,librp.a $(SHARED_LINK) $(SONAME) pkgconfig/librp.pc)
	rm -rf $(ROOT)/share/rptools $(ROOT)/share/doc/rptools

dist:
	mkdir -p $(BUILD)
	tar -czf $(BUILD)/rptools-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--exclude=__pycache__ --transform='s|^|rptools-$(VERSION)/|S' \
		Makefile README COPYING cmd lib man samples tests .ci .clang-format .clang-tidy .ruff.toml .gitignore

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install PREFIX=/usr DESTDIR=$(BUILD)/deb/root
	.ci/pack-deb $(BUILD)/deb $(VERSION) $(BUILD)

clean:
	rm -rf build

.PHONY: all print-libs demo test-programs check check-cli check-threads check-engines bench fuzz fuzz-library tidy install uninstall dist deb clean
.SECONDARY:
.DELETE_ON_ERROR:
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d build/wasm/*/*/*.d build/wasm/*/*/*/*.d)
endif
