/* sound_file.h - the sound files that a run of checks meets. Each is hashed and decoded once, on whichever
 * thread needs it first. */
#ifndef RP_CHECK_SOUND_FILE_H
#define RP_CHECK_SOUND_FILE_H

#include "level/level.h"
#include "sync/envelope.h"

#include <pthread.h>

/* How deeply a song is heard. Each includes those before it. */
typedef enum rp_hearing { RP_UNHEARD, RP_HEAR_ENVELOPE, RP_HEAR_ONSETS, RP_HEAR_BEATS } rp_hearing;

typedef struct rp_sound_file {
    rp_digest sha256; /* of the file, or of the one that it points to */
    bool is_pointer;  /* of Git LFS */
    rp_hearing depth;
    rp_envelope sound; /* a moment a tick */
    rp_analysis heard; /* the onsets, and the beat tracker's tempo if there is a pulse */

    char *path;
    rp_input input; /* open while the song is held, or for good if it is a pipe */
    pthread_mutex_t lock;
    struct rp_sound_file *next;
} rp_sound_file;

/* Starts as RP_NO_SOUND_FILES. */
typedef struct rp_sound_files {
    pthread_mutex_t lock;
    rp_sound_file *buckets[256];
    size_t kept_bytes;
} rp_sound_files;
#define RP_NO_SOUND_FILES                 \
    {                                     \
        .lock = PTHREAD_MUTEX_INITIALIZER \
    }

/* Waits until no other thread holds the song, and hashes it if none has. NULL if it cannot be read. */
rp_sound_file *rp_sound_files_hold(rp_sound_files *songs, const char *path, rp_error *err);
/* Decodes a held song, unless it has been heard that deeply. */
bool rp_sound_file_hear(rp_sound_files *songs, rp_sound_file *song, rp_hearing depth, rp_error *err);
/* Harmless on NULL. */
void rp_sound_files_release(rp_sound_files *songs, rp_sound_file *song);
void rp_sound_files_clear(rp_sound_files *songs);

#endif
