/* review.h - rp-play --review. */
#ifndef RP_PLAY_REVIEW_H
#define RP_PLAY_REVIEW_H

#include "cli/options.h"

/* The last two are for a review only. */
typedef enum report_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SVG, FORMAT_PNG } report_format;
extern const char *const report_format_names[];

/* The first of the files is the level. Returns the exit status. */
int review_run(rp_words files, report_format format, const char *base, const char *output_path);

#endif
