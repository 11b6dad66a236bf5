#include "document/origin.h"

#include "base/os.h"
#include "base/path.h"
#include "base/random.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#define NOTE_ATTRIBUTE "user.rptools.origin"

/* A hash fits the nanoseconds of a time, and as seconds it is a date before 1988, which no real pipe has. */
enum { HASH_LIMIT = 1 << 29 };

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

static rp_origin of_message(struct timespec message)
{
    uint32_t place = (uint32_t)message.tv_sec, hash = (uint32_t)message.tv_nsec;
    return place ? (rp_origin){.kind = RP_ORIGIN_FILE, .place = place, .version = hash}
                 : (rp_origin){.recipe = hash};
}

rp_origin rp_origin_of_input(const rp_input *input, const rp_text *document)
{
    uint32_t place = rp_origin_place(input->path       ? input->path
                                     : input->is_stdin ? "/dev/stdin"
                                                       : input->name);
    struct stat status = {0};
    fstat(input->fd, &status);
    if (S_ISREG(status.st_mode) && place)
        return of_file(input->fd, place, document);
    if (S_ISFIFO(status.st_mode) && status.st_mtime < HASH_LIMIT)
        return of_message(status.st_mtim);

    /* A file with no name is a here-document, or has been replaced. A pipe with one is older than this run.
     */
    rp_origin origin = {.kind = RP_ORIGIN_UNKNOWN, .since = status.st_mtim};
    if (place || S_ISSOCK(status.st_mode))
        timespec_get(&origin.since, TIME_UTC);
    else if (S_ISFIFO(status.st_mode) && rp_time_is_before(input->accessed, origin.since))
        origin.since = input->accessed;
    return origin;
}

void rp_origin_send(const rp_origin *origin, int fd)
{
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, origin->since};
    if (origin->kind != RP_ORIGIN_UNKNOWN)
        times[1] = (struct timespec){origin->place, origin->place ? origin->version : origin->recipe};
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
