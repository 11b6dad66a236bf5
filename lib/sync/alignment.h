/* alignment.h - where each moment of an old recording is in a new one. */
#ifndef RP_SYNC_ALIGNMENT_H
#define RP_SYNC_ALIGNMENT_H

#include "sync/time_map.h"

#include <stdint.h>

/* Old times from start_s up to end_s play on unbroken, though their tempo may change. */
typedef struct rp_excerpt {
    double start_s, end_s;
    size_t map; /* among the alignment's */
} rp_excerpt;

typedef enum rp_audio_edit_kind {
    RP_PASSAGE_CUT,
    RP_PASSAGE_ADDED,
    RP_PASSAGE_REPEATED,
    RP_PASSAGE_REPLACED,
    RP_PASSAGE_SILENCED
} rp_audio_edit_kind;
/* NULL-terminated, in the order of the enum. */
extern const char *const rp_audio_edit_kind_names[];

typedef struct rp_audio_edit {
    rp_audio_edit_kind kind;
    double time_s;   /* in the old recording: where the passage began, or where the new one comes in */
    double length_s; /* of the passage */
    double shift_s;  /* how much later all after it comes, for this edit alone */
} rp_audio_edit;

typedef struct rp_old_span {
    double start_s, end_s;
} rp_old_span;

/* Whether an old attack is in its new place. */
typedef enum rp_echo { RP_ECHO_NONE, RP_ECHO_MASKED, RP_ECHO_HEARD } rp_echo;

/* Starts zeroed. With no excerpts, the recordings have nothing in common. */
typedef struct rp_alignment {
    double old_duration_s, new_duration_s;
    struct {
        rp_time_map *items;
        size_t count, capacity;
    } maps;
    struct {
        rp_excerpt *items; /* in the new recording's order */
        size_t count, capacity;
    } excerpts;
    struct {
        rp_audio_edit *items;
        size_t count, capacity;
    } edits;
    /* Music that may still be there, but of which the sound does not tell where: the excerpts are a guess. */
    struct {
        rp_old_span *items;
        size_t count, capacity;
    } doubts;
    struct {
        uint8_t *items; /* an rp_echo for each frame of the old fingerprint */
        size_t count;
    } echoes;
} rp_alignment;

/* For a recording that was not edited. On failure the caller clears it. */
bool rp_align_by_line(rp_alignment *alignment, rp_line line, double old_duration_s, double new_duration_s,
                      rp_error *err);
/* The excerpt that holds an old time, or NULL if it was cut. Of several, the first. What lay beyond the ends
 * of the old recording goes with the excerpt that reaches that end. */
const rp_excerpt *rp_alignment_excerpt_at(const rp_alignment *alignment, double old_time_s);
const rp_time_map *rp_alignment_map(const rp_alignment *alignment, const rp_excerpt *excerpt);
double rp_alignment_time_s(const rp_alignment *alignment, const rp_excerpt *excerpt, double old_time_s);
/* The new length of all the excerpts over their old. */
double rp_alignment_ratio(const rp_alignment *alignment);
bool rp_alignment_is_doubtful(const rp_alignment *alignment, double old_time_s);
rp_echo rp_alignment_echo_at(const rp_alignment *alignment, double old_time_s);
void rp_alignment_clear(rp_alignment *alignment);

#endif
