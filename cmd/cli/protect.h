/* protect.h - keep a result from replacing a song, an input or a designer's work; rptools(7) has the rule.
 * rp_cli_parse sets it up from the option table. It then sees every file that the tool opens, so a tool need
 * do nothing but mark its outputs with RP_OPT_RESULT. */
#ifndef RP_CLI_PROTECT_H
#define RP_CLI_PROTECT_H

#include "cli/options.h"

#define RP_MAX_RESULTS 8

typedef struct rp_command_files {
    rp_words results;  /* what the options name for output */
    rp_words operands; /* the rest of these may name inputs */
    rp_words values;
    const char *replay; /* the result that is one, and so may replace the replay that was read */
    bool overwrites;
} rp_command_files;

/* Exits with 2 if two results name one file. If a result is also named as an input, waits for the turn to
 * edit it. The words must last as long as the process. */
void rp_cli_protect(const rp_tool *tool, const rp_command_files *files);
/* For a tool that saves its level by itself: fails if a result is a song or another of its inputs. */
bool rp_cli_expect_room_for_level(rp_error *err);

#endif
