# make         a level for each song in music/; when a song has changed, its level is repaired
# make check   are all the levels well formed, in sync and beatable?
# make setup   once in each clone: turn on the pre-commit hook and the merge driver

DIFFICULTY ?= normal
SPEED ?= 600

LEVELS := $(patsubst music/%.ogg,levels/%.json,$(wildcard music/*.ogg))

all: $(LEVELS)

# A level that exists holds a designer's work, so it is carried onto the song and never made anew.
levels/%.json: music/%.ogg
	@mkdir -p levels
	if [ -e '$@' ]; then \
		sh scripts/repair '$@' '$<'; \
	else \
		rp-beats '$<' | rp-place --auto --difficulty $(DIFFICULTY) | rp-respeed --speed $(SPEED) -o '$@'; \
	fi

check:
	rp-validate levels/*.json

setup:
	sh scripts/install-hook
	git config merge.rp-level.driver 'rp-place --merge %O %A %B -o %A'

.PHONY: all check setup
.PRECIOUS: levels/%.json
