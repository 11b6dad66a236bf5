#include "fracture/modes.h"

#include "base/output.h"
#include "base/path.h"
#include "document/document.h"
#include "fight/referee.h"

#include <unistd.h>

/* Keeps one byte more than the limit, which is enough to be refused. False at the end of the input. */
static bool read_line(char line[RP_MAX_LINE_BYTES + 2], size_t *length)
{
    int byte;
    *length = 0;
    while ((byte = getchar_unlocked()) != EOF && byte != '\n')
        if (*length <= RP_MAX_LINE_BYTES)
            line[(*length)++] = (char)byte;
    line[*length] = '\0';
    return byte != EOF || *length > 0;
}

static bool send_lines(rp_text *lines, rp_error *err)
{
    if (!rp_write_all(STDOUT_FILENO, rp_text_string(lines), lines->length))
        return rp_fail_errno(err, "stdout: cannot write");
    rp_text_truncate(lines, 0);
    return true;
}

static bool serve(rp_referee *referee, rp_error *err)
{
    static char line[RP_MAX_LINE_BYTES + 2];
    size_t length;
    rp_text answer = {0};
    bool ok = true;
    while (ok && read_line(line, &length))
        ok = rp_referee_answer(referee, line, length, &answer, err) && send_lines(&answer, err);
    ok = ok && (!ferror(stdin) || rp_fail_errno(err, "stdin: cannot read")) &&
         rp_referee_finish(referee, &answer, err) && send_lines(&answer, err);
    rp_text_clear(&answer);
    return ok;
}

bool stream_run(const settings *common, rp_error *err)
{
    const char *level_path = common->level_path;
    if (!level_path || rp_path_is_stream(level_path))
        rp_cli_misuse("--stream reads its lines from standard input, so name the level's file");
    if (common->output || common->format != FORMAT_UNSET || rp_cli_given("fps"))
        rp_cli_misuse("--stream answers on standard output, and takes no -o, --format or --fps");
    rp_level level;
    if (!rp_level_load(&level, level_path, common->base, err))
        return false;
    rp_referee *referee = rp_referee_new(&level, err);
    bool ok = referee ? serve(referee, err) : rp_fail_in(err, "%s", level_path);
    rp_referee_free(referee);
    rp_level_clear(&level);
    return ok;
}
