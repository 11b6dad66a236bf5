/* match.h - how well frames of a fingerprint agree with the sound on which they are laid. */
#ifndef RP_SYNC_MATCH_H
#define RP_SYNC_MATCH_H

#include "level/level.h"
#include "sync/envelope.h"
#include "sync/time_map.h"

#define RP_MIN_STRETCH 0.5
#define RP_MAX_STRETCH 2.0
#define RP_BLOCK_FRAMES 16 /* enough to place within a millisecond, and about a beat */
#define RP_BLOCK_S (RP_BLOCK_FRAMES * RP_FRAME_S)

/* Correlations: about 0.9 for a copy, 0.5 under a loud new layer, and 0 for other music. */
typedef struct rp_likeness {
    double rhythm, harmony;
} rp_likeness;

/* The recordings, which are borrowed, and how the one usually differs from the other. */
typedef struct rp_pair {
    const rp_envelope *print; /* the old one, a moment a frame */
    const rp_envelope *sound; /* the new one, a moment a tick */
    /* NULL, unless `sound` is itself made from a fingerprint and too rough to give exact times. */
    const rp_analysis *old_onsets, *new_onsets;
    double ratio;
    int transposition; /* in pitch steps, at that ratio */
    rp_likeness usual;
    rp_likeness copy; /* that the sound has to its own fingerprint, less a little for codecs */
} rp_pair;

/* Frames of the print, from `first` up to `end`. */
typedef struct rp_frames {
    long first, end;
} rp_frames;

/* A weight, from 0 to 1, says how much there was to compare. All is 0 outside either recording. */
typedef struct rp_frame_match {
    float rhythm, rhythm_weight, harmony, harmony_weight;
    float old_db, new_db; /* over each recording's usual loudness */
    float louder_db;      /* their difference, as far as it is known */
} rp_frame_match;

/* The best line that is parallel to a given one, which goes through the middle of what it matched. */
typedef struct rp_match {
    rp_line line;
    double rhythm;
    double evidence;  /* how many frames had changes to compare */
    double sharpness; /* how fast the agreement falls away from the line */
} rp_match;

long rp_frame_at(double old_s);
/* Those of the frames that the print has. */
rp_frames rp_frames_within(const rp_pair *pair, rp_frames frames);
bool rp_pair_has_harmony(const rp_pair *pair);

/* For a block laid from `tick` over `span_ticks`: above 0 if its rhythm is more alike than `threshold`. */
double rp_match_block(const rp_pair *pair, long first_frame, double tick, double span_ticks,
                      double threshold);
/* By rhythm alone. `reach_ticks` is 16 at most. */
rp_match rp_match_near(const rp_pair *pair, rp_line line, rp_frames frames, int reach_ticks);
/* The harmony's likeness on a line, by a sample of the frames. */
double rp_match_harmony(const rp_pair *pair, rp_line line, rp_frames frames);
/* The same along a map, at the transposition that suits best. */
double rp_match_transposed(const rp_pair *pair, const rp_time_map *map, rp_frames frames, int *transposition);

/* A match for each of the frames, which the caller frees. */
rp_frame_match *rp_match_frames(const rp_pair *pair, const rp_time_map *map, rp_frames frames, rp_error *err);
rp_likeness rp_match_mean(const rp_frame_match *matches, size_t count);
/* The evidence that the frame's music is there: about rp_match_usual_gain if so, and minus that if not. */
double rp_match_gain(const rp_pair *pair, const rp_frame_match *match);
double rp_match_usual_gain(const rp_pair *pair);
/* What this frame would gain at the usual likeness: less where there is less to compare. */
double rp_match_full_gain(const rp_pair *pair, const rp_frame_match *match);
/* 1 for a copy, and less the more the mix has changed. */
double rp_match_purity(const rp_pair *pair);
/* How many times a copy's evidence it takes to rule out chance. */
double rp_match_caution(const rp_pair *pair);

#endif
