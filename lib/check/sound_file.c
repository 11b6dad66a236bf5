#include "check/sound_file.h"

#include "base/memory.h"
#include "base/path.h"
#include "beat/beat.h"
#include "sync/compare.h"

#include <string.h>
#include <sys/stat.h>

/* About 35 hours. Past it, a song is forgotten after each level, so that a catalogue's memory is bounded. */
static const size_t MOST_KEPT_BYTES = (size_t)512 << 20;

_Static_assert(RP_EXTRACTOR_RATE_HZ == RP_ENVELOPE_SAMPLE_HZ, "one stream feeds both");

static rp_sound_file *find_or_add(rp_sound_files *songs, const char *path, rp_error *err)
{
    struct stat status;
    rp_sound_file **bucket =
        &songs->buckets[stat(path, &status) == 0 ? status.st_ino % RP_COUNT(songs->buckets) : 0];
    for (rp_sound_file *song = *bucket; song; song = song->next) {
        if (strcmp(song->path, path) == 0 || rp_path_same(song->path, path))
            return song;
    }
    char *copy = rp_strdup(path, err);
    rp_sound_file *song = copy ? rp_alloc(1, sizeof *song, err) : NULL;
    if (!song) {
        free(copy);
        return NULL;
    }
    *song = (rp_sound_file){.path = copy, .lock = PTHREAD_MUTEX_INITIALIZER, .next = *bucket};
    return *bucket = song;
}

static bool open_song(rp_sound_file *song, rp_error *err)
{
    if (song->input.name)
        return true;
    if (!rp_input_open(&song->input, song->path, err) || !rp_input_spool(&song->input, err)) {
        rp_input_close(&song->input);
        return false;
    }
    return true;
}

rp_sound_file *rp_sound_files_hold(rp_sound_files *songs, const char *path, rp_error *err)
{
    pthread_mutex_lock(&songs->lock);
    rp_sound_file *song = find_or_add(songs, path, err);
    pthread_mutex_unlock(&songs->lock);
    if (!song)
        return NULL;
    pthread_mutex_lock(&song->lock);
    bool ok = open_song(song, err);
    if (ok && !song->sha256.hex[0]) {
        song->is_pointer = rp_digest_of_lfs_pointer(&song->input, &song->sha256);
        ok = song->is_pointer || rp_digest_input(&song->input, &song->sha256, err);
    }
    if (!ok)
        rp_sound_files_release(songs, song);
    return ok ? song : NULL;
}

static size_t bytes_of(const rp_sound_file *song)
{
    return song->sound.count * sizeof *song->sound.moments;
}

/* Gives the bytes that are kept afterwards. */
static size_t account(rp_sound_files *songs, size_t added, size_t removed)
{
    pthread_mutex_lock(&songs->lock);
    size_t kept = songs->kept_bytes += added - removed;
    pthread_mutex_unlock(&songs->lock);
    return kept;
}

static void forget(rp_sound_files *songs, rp_sound_file *song)
{
    account(songs, 0, bytes_of(song));
    rp_envelope_clear(&song->sound);
    rp_analysis_clear(&song->heard);
    song->depth = RP_UNHEARD;
}

static bool feed_extractor(void *extractor, const rp_mono_block *block, rp_error *err)
{
    return rp_extractor_feed(extractor, block->samples, block->count, err);
}

bool rp_sound_file_hear(rp_sound_files *songs, rp_sound_file *song, rp_hearing depth, rp_error *err)
{
    if (song->depth >= depth)
        return true;
    forget(songs, song);
    bool with_onsets = depth >= RP_HEAR_ONSETS;
    rp_extractor *extractor = with_onsets ? rp_extractor_new(err) : NULL;
    bool ok = (extractor || !with_onsets) &&
              rp_sync_hear(&song->sound, &song->input, extractor ? feed_extractor : NULL, extractor, err) &&
              (!extractor || rp_beat_hear_stream(&song->heard, extractor, song->sound.duration_s,
                                                 depth == RP_HEAR_BEATS, err));
    rp_extractor_free(extractor);
    account(songs, bytes_of(song), 0);
    song->depth = ok ? depth : RP_UNHEARD;
    return ok;
}

void rp_sound_files_release(rp_sound_files *songs, rp_sound_file *song)
{
    if (!song)
        return;
    if (account(songs, 0, 0) > MOST_KEPT_BYTES)
        forget(songs, song);
    if (song->input.path)
        rp_input_close(&song->input);
    pthread_mutex_unlock(&song->lock);
}

void rp_sound_files_clear(rp_sound_files *songs)
{
    for (size_t i = 0; i < RP_COUNT(songs->buckets); i++) {
        for (rp_sound_file *song; (song = songs->buckets[i]);) {
            songs->buckets[i] = song->next;
            forget(songs, song);
            rp_input_close(&song->input);
            pthread_mutex_destroy(&song->lock);
            free(song->path);
            free(song);
        }
    }
}
