#include "edit/commands.h"

#include "base/input.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/report.h"
#include "edit/draw.h"
#include "edit/screen.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT: not every system declares it */

static bool run_game(const rp_editor *editor, int level_fd, int words_fd, int *status, rp_error *err)
{
    char game[PATH_MAX], from[64];
    /* The one beside this program, so that both are of one release. */
    snprintf(game, sizeof game, "%.*srp-play", (int)(rp_path_name(editor->program) - editor->program),
             editor->program);
    snprintf(from, sizeof from, "%ss", rp_decimal(fmax(rp_editor_time_s(editor), 0), RP_TIME_DECIMALS).text);
    rp_digits rate = rp_decimal(editor->sound.rate, 2);
    char *arguments[] = {game,
                         "-",
                         "--base",
                         editor->level.folder,
                         "--from",
                         from,
                         "--rate",
                         rate.text,
                         editor->sound.path ? "--audio" : NULL,
                         editor->sound.path,
                         NULL};
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    pid_t child = -1;
    bool is_wired = !posix_spawn_file_actions_adddup2(&streams, level_fd, STDIN_FILENO) &&
                    !posix_spawn_file_actions_adddup2(&streams, words_fd, STDOUT_FILENO) &&
                    !posix_spawn_file_actions_adddup2(&streams, words_fd, STDERR_FILENO);
    errno = is_wired ? posix_spawnp(&child, game, &streams, NULL, arguments, environ) : ENOMEM;
    bool ok = !errno || rp_fail_errno(err, "cannot run %s", game);
    posix_spawn_file_actions_destroy(&streams);
    while (ok && waitpid(child, status, 0) < 0 && errno == EINTR)
        if (rp_screen_must_end())
            kill(child, SIGTERM);
    return ok;
}

static bool show_outcome(rp_editor *editor, int words_fd, int status, rp_error *err)
{
    char words[sizeof err->message];
    ssize_t length = pread(words_fd, words, sizeof words - 1, 0);
    words[length > 0 ? length : 0] = '\0';
    words[strcspn(words, "\n")] = '\0';
    static const char piped[] = "stdin: "; /* the game's name for the level */
    rp_editor_say(editor, "%s", words + (strncmp(words, piped, strlen(piped)) == 0 ? strlen(piped) : 0));
    return (WIFEXITED(status) && WEXITSTATUS(status) != RP_EXIT_UNUSABLE) ||
           rp_fail(err, "%s", *words ? words : "rp-play was stopped");
}

bool rp_playtest(rp_editor *editor, int unused, rp_error *err)
{
    (void)unused;
    if (!rp_playback_pause(editor, err))
        return false;
    rp_editor_say(editor, "Playing in rp-play: close its window to come back");
    rp_draw_editor(editor);
    refresh();
    const rp_text *text = &editor->history.current;
    int level_fd = rp_scratch_open("the level", err), words_fd = rp_scratch_open("the level", err),
        status = 0;
    bool ok = level_fd >= 0 && words_fd >= 0 &&
              ((rp_write_all(level_fd, text->bytes, text->length) && lseek(level_fd, 0, SEEK_SET) == 0) ||
               rp_fail_errno(err, "cannot hand the level to rp-play")) &&
              run_game(editor, level_fd, words_fd, &status, err) &&
              show_outcome(editor, words_fd, status, err);
    close(level_fd);
    close(words_fd);
    flushinp(); /* keys meant for the game */
    return ok;
}
