#include "document/origin.h"

#include "base/os.h"
#include "base/path.h"
#include "base/random.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define NOTE_ATTRIBUTE "user.rptools.origin"
#define FIRST_EVENT "\n  \"events\": [\n    {\"" /* as rp_level_write opens a list that has any */

/* A message is a time before 2005, which no real pipe has. Its seconds and nanoseconds are:
 *   new       0                      recipe
 *   file      place                  version
 *   unknown   HASH_LIMIT + version   twice `since`, in ticks round a dial of 14 hours, plus is_verbatim */
enum { HASH_LIMIT = 1 << 29, TICK_NS = 100000, TICKS_A_SECOND = 10000, DIAL_TICKS = 500000000 };

static uint32_t shorten(uint64_t hash)
{
    return (uint32_t)(1 + hash % (HASH_LIMIT - 1));
}

uint32_t rp_origin_place(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? shorten(rp_hash_string(0, real)) : 0;
}

uint32_t rp_origin_version(const rp_text *document)
{
    return shorten(rp_hash_string(0, rp_text_string(document)));
}

uint32_t rp_origin_add_word(uint32_t recipe, const char *word)
{
    return shorten(rp_hash_string(recipe, word));
}

static rp_origin of_file(int fd, uint32_t place, const rp_text *document)
{
    rp_origin origin = {.kind = RP_ORIGIN_FILE, .place = place, .version = rp_origin_version(document)};
    rp_origin_note note = rp_origin_note_read(fd);
    origin.parent = note.version == origin.version ? note.parent : 0;
    return origin;
}

/* Rounded up, so that no earlier save seems to come after it. */
static int64_t ticks_of(struct timespec time)
{
    return (int64_t)time.tv_sec * TICKS_A_SECOND + (time.tv_nsec + TICK_NS - 1) / TICK_NS;
}

static rp_origin of_message(struct timespec message)
{
    uint32_t first = (uint32_t)message.tv_sec, second = (uint32_t)message.tv_nsec;
    if (!first)
        return (rp_origin){.recipe = second};
    if (first < HASH_LIMIT)
        return (rp_origin){.kind = RP_ORIGIN_FILE, .place = first, .version = second};
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    int64_t ticks = ticks_of(now) - (ticks_of(now) - second / 2) % DIAL_TICKS;
    return (rp_origin){.kind = RP_ORIGIN_UNKNOWN,
                       .version = first - HASH_LIMIT,
                       .since = {ticks / TICKS_A_SECOND, ticks % TICKS_A_SECOND * TICK_NS},
                       .is_verbatim = second % 2};
}

static struct timespec message_of(const rp_origin *origin)
{
    if (origin->kind != RP_ORIGIN_UNKNOWN)
        return (struct timespec){origin->place, origin->place ? origin->version : origin->recipe};
    return (struct timespec){HASH_LIMIT + origin->version,
                             ticks_of(origin->since) % DIAL_TICKS * 2 + origin->is_verbatim};
}

rp_origin rp_origin_of_text(const rp_level *level, const rp_text *document)
{
    rp_origin origin = {.kind = RP_ORIGIN_UNKNOWN,
                        .version = rp_origin_version(document),
                        .is_verbatim = !level->events.count || strstr(rp_text_string(document), FIRST_EVENT)};
    timespec_get(&origin.since, TIME_UTC);
    return origin;
}

rp_origin rp_origin_of_input(const rp_level *level, const rp_input *input, const rp_text *document)
{
    uint32_t place = rp_origin_place(input->path       ? input->path
                                     : input->is_stdin ? "/dev/stdin"
                                                       : input->name);
    struct stat status = {0};
    fstat(input->fd, &status);
    if (S_ISREG(status.st_mode) && place)
        return of_file(input->fd, place, document);
    if (S_ISFIFO(status.st_mode) && status.st_mtime < 2L * HASH_LIMIT)
        return of_message(status.st_mtim);

    /* A file with no name is a here-document, or has been replaced. A pipe with one is older than this run.
     */
    rp_origin origin = rp_origin_of_text(level, document);
    if (!place && !S_ISSOCK(status.st_mode))
        origin.since = status.st_mtim;
    if (!place && S_ISFIFO(status.st_mode) && rp_time_is_before(input->accessed, origin.since))
        origin.since = input->accessed;
    return origin;
}

void rp_origin_send(const rp_origin *origin, int fd)
{
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, message_of(origin)};
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode))
        futimens(fd, times);
}

rp_origin_note rp_origin_note_read(int fd)
{
    rp_origin_note note;
    return rp_os_get_attribute(fd, NOTE_ATTRIBUTE, &note, sizeof note) ? note : (rp_origin_note){0};
}

void rp_origin_note_write(int fd, rp_origin_note note)
{
    rp_os_set_attribute(fd, NOTE_ATTRIBUTE, &note,
                        sizeof note); /* without it, a later command refuses more */
}
