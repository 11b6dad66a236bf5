/* results.h - the files that rp-fracture makes from a model. */
#ifndef RP_FRACTURE_RESULTS_H
#define RP_FRACTURE_RESULTS_H

#include "fracture/modes.h"
#include "model/limbs.h"
#include "model/scene.h"

/* Either a scene of shards with the whole that they were cut from, or a character. */
typedef struct results {
    const rp_scene *scene;
    const rp_mass *whole;
    const rp_character *character;
    const char *source;          /* the model's path */
    const char *output, *report; /* there may be no report */
    format as;
} results;

/* As --format or the output's name says; a stream and a name with no ending get `usual`. */
format results_format(const settings *common, format usual);
/* A failure leaves the old output and report. */
bool results_write(const results *r, rp_error *err);

#endif
