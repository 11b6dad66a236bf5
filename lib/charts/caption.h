/* caption.h - an event's `label`, and the captions by which formats that have only text keep its type:
 * "rp:hold blue" or "rp:checkpoint Chorus". Any other text is the label of a cue. Private. */
#ifndef RP_CHARTS_CAPTION_H
#define RP_CHARTS_CAPTION_H

#include "level/level.h"

/* "" if it has none. */
const char *rp_event_label(const rp_level *level, const rp_event *event);
/* An empty label is removed. */
bool rp_event_set_label(const rp_level *level, rp_event *event, const char *label, rp_error *err);

typedef struct rp_caption {
    rp_kind kind;
    int color; /* an rp_color, or -1 */
    const char *label;
} rp_caption;

static inline const char *rp_caption_color_name(rp_caption caption)
{
    return caption.color < 0 ? "" : rp_color_names[caption.color];
}

/* Its label points into `text`. */
rp_caption rp_caption_parse(const char *text);
rp_caption rp_caption_of(const rp_level *level, const rp_event *event);
/* Appends it on one line: control characters, and the bytes in `forbidden`, become spaces. */
void rp_caption_write(rp_text *text, rp_caption caption, const char *forbidden);
/* Appends any text in the same way. */
void rp_text_add_line(rp_text *text, const char *string, const char *forbidden);

#endif
