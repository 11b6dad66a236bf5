#include "cli/report.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/path.h"
#include "base/random.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *name = "rptools";
static int percent_shown = -1;

void rp_cli_set_name(const char *tool_name)
{
    name = tool_name;
}

static bool is_capable_terminal(int fd)
{
    const char *terminal = getenv("TERM");
    return isatty(fd) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void rp_cli_remark(const char *format, ...)
{
    char raw[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);

    rp_text safe = {0};
    rp_escape_terminal(&safe, raw);
    rp_cli_progress_end();
    fprintf(stderr, "%s: %s\n", name, safe.failed ? "out of memory" : rp_text_string(&safe));
    rp_text_clear(&safe);
}

void rp_cli_remark_once(const char *message)
{
    static _Atomic uint64_t last;
    uint64_t hash = rp_hash_string(0, message);
    if (atomic_exchange(&last, hash) != hash)
        rp_cli_remark("%s", message);
}

bool rp_cli_remark_on(const rp_error *err)
{
    if (!err->out_of_memory)
        rp_cli_remark("%s", err->message);
    return !err->out_of_memory;
}

int rp_cli_finish(bool ok, const rp_error *err)
{
    rp_cli_progress_end();
    if (!ok)
        rp_cli_remark("%s", err->message);
    return ok ? RP_EXIT_DONE : RP_EXIT_UNUSABLE;
}

void rp_cli_progress(const char *activity, double fraction)
{
    int percent = fraction > 0 ? (int)(rp_clamp(fraction, 0, 1) * 100) : 0;
    if (percent == percent_shown || !is_capable_terminal(STDERR_FILENO))
        return;
    fprintf(stderr, "\r%s: %s %d%%\033[K", name, activity, percent);
    percent_shown = percent;
}

void rp_cli_progress_end(void)
{
    if (percent_shown >= 0)
        fputs("\r\033[K", stderr);
    percent_shown = -1;
}

bool rp_cli_wants_color(const char *output_path)
{
    const char *no_color = getenv("NO_COLOR");
    return rp_path_is_stream(output_path) && is_capable_terminal(STDOUT_FILENO) && !(no_color && *no_color);
}
