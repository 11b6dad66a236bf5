#include "edit/song_scan.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "beat/beat.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

struct rp_song_scan {
    pthread_t thread;
    bool has_thread, makes_level, ok;
    atomic_bool is_done, is_abandoned;
    rp_digest sha256;
    rp_level level;
    rp_error err;
    char path[];
};

static bool make_level(rp_song_scan *scan)
{
    rp_beat_config config = rp_beat_defaults();
    if (rp_beat_new_level(&scan->level, scan->path, &config, &scan->err))
        return true;
    config.bpm = 0;
    return !scan->err.out_of_memory && rp_beat_new_level(&scan->level, scan->path, &config, &scan->err);
}

static void *run(void *argument)
{
    rp_song_scan *scan = argument;
    rp_interrupt_watch(&scan->is_abandoned);
    scan->ok = scan->makes_level ? make_level(scan) : rp_digest_file(scan->path, &scan->sha256, &scan->err);
    if (scan->makes_level)
        scan->sha256 = scan->level.audio.sha256;
    rp_interrupt_watch(NULL);
    scan->is_done = true;
    return NULL;
}

rp_song_scan *rp_song_scan_start(const char *path, bool makes_level, rp_error *err)
{
    size_t size = strlen(path) + 1;
    rp_song_scan *scan = rp_alloc(1, sizeof *scan + size, err);
    if (!scan)
        return NULL;
    memcpy(scan->path, path, size);
    scan->makes_level = makes_level;
    scan->has_thread = pthread_create(&scan->thread, NULL, run, scan) == 0;
    if (!scan->has_thread)
        run(scan);
    return scan;
}

bool rp_song_scan_is_done(const rp_song_scan *scan)
{
    return scan->is_done;
}

bool rp_song_scan_finish(rp_song_scan *scan, rp_digest *sha256, rp_level *level, rp_error *err)
{
    if (scan->has_thread)
        pthread_join(scan->thread, NULL);
    bool ok = scan->ok;
    *sha256 = scan->sha256;
    if (!ok)
        *err = scan->err;
    else if (scan->makes_level)
        *level = scan->level;
    free(scan);
    return ok;
}

void rp_song_scan_abandon(rp_song_scan *scan)
{
    if (!scan)
        return;
    scan->is_abandoned = true;
    rp_level level = {0};
    rp_song_scan_finish(scan, &(rp_digest){0}, &level, &(rp_error){0});
    rp_level_clear(&level);
}
