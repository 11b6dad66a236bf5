/* report.h - what a tool says on standard error, and how it ends. */
#ifndef RP_CLI_REPORT_H
#define RP_CLI_REPORT_H

#include "base/error.h"

enum {
    RP_EXIT_DONE = 0,
    RP_EXIT_FAILED = 1,  /* the level failed a check, or the run was lost */
    RP_EXIT_UNUSABLE = 2 /* bad usage, or input that cannot be used */
};

/* rp_cli_parse calls it. */
void rp_cli_set_name(const char *tool_name);
/* One line after the tool's name, escaped for the terminal. */
void rp_cli_remark(const char *format, ...) RP_PRINTF(1, 2);
/* Unless it was the last that came this way: a tool may open one file several times. */
void rp_cli_remark_once(const char *message);
/* Makes a remark of a failure that the tool can go on after. It fails only for lack of memory. */
bool rp_cli_remark_on(const rp_error *err);
/* The exit code for `ok`, after showing the error if there is one. */
int rp_cli_finish(bool ok, const rp_error *err);

/* Redraws one line, on a terminal only. A remark or rp_cli_progress_end wipes it. */
void rp_cli_progress(const char *activity, double fraction);
void rp_cli_progress_end(void);

/* Whether a result for `output_path` (NULL is stdout) reaches a terminal that wants colour. */
bool rp_cli_wants_color(const char *output_path);

#endif
