/* actions.h - what rp-place does to a level, each with its options. */
#ifndef RP_CMD_PLACE_ACTIONS_H
#define RP_CMD_PLACE_ACTIONS_H

#include "cli/options.h"
#include "place/place.h"

/* Where an event goes and what it is. These are kept as typed until there is a level to read them against. */
extern const rp_option rp_hand_where_options[], rp_hand_repeat_options[], rp_hand_what_options[];

/* Whether one of --beat, --time, --x, --hit-beat and --target-beat was given. Two are misuse. */
bool rp_hand_has_position(void);

bool rp_hand_add(rp_level *level, rp_error *err);
bool rp_hand_change(rp_level *level, const rp_selection *selection, size_t *count, rp_error *err);
bool rp_hand_declare(rp_level *level, const char *type, const char *extends, rp_error *err);

extern const rp_option rp_generate_options[];
/* Either bound may be infinite. */
bool rp_generate_run(rp_level *level, double from_s, double to_s, rp_error *err);

typedef enum rp_list_format { RP_LIST_TEXT, RP_LIST_JSON } rp_list_format;
/* Appends a table with a heading, or a JSON object a line. */
bool rp_place_list(rp_text *text, const rp_level *level, const rp_selection *selection, rp_list_format format,
                   rp_error *err);

#endif
