/* editor.h - the state of the editor, and the steps that every command shares. */
#ifndef RP_EDIT_EDITOR_H
#define RP_EDIT_EDITOR_H

#include "base/index.h"
#include "check/finding.h"
#include "edit/history.h"
#include "edit/song_scan.h"
#include "edit/sound.h"
#include "level/course.h"
#include "place/place.h"

typedef struct rp_editor {
    const char *program; /* as it was called */
    rp_level level;
    rp_history history; /* its current text is the level's, between commands */

    /* The file. */
    char *path, *recovery_path;
    bool overwrites;    /* the first save asks nothing */
    rp_digest on_disk;  /* as we last read or wrote it; empty if there was none */
    rp_text saved_text; /* the level as it then was */
    bool is_modified, recovery_is_stale, has_quit;

    /* The song. */
    rp_edit_sound sound;
    rp_song_scan *scan; /* while it runs */
    bool awaits_level;  /* the scan is making it */
    rp_digest song_sha256;
    bool song_has_changed;

    /* Derived from the level by rp_editor_refresh; they point into it. */
    rp_course course;
    rp_findings findings;
    size_t warning_count;
    double last_event_s, longest_event_s;

    /* The designer's place and tools. */
    rp_position cursor; /* a beat when it was put on the grid */
    double column_s;    /* the zoom */
    size_t snap_index;
    rp_color color;
    rp_index selected;           /* ids */
    rp_selection targets;        /* of the command in hand: see select.h */
    bool selected_to_nudge;      /* not by the designer: it lasts until another key */
    double range_s[2];           /* in the order marked; NAN for no range */
    bool is_marking, is_looping; /* the range's second end follows the cursor; it repeats */
    rp_events clipboard;
    unsigned seed;

    char message[1200];
    bool message_is_bad;
} rp_editor;

/* What a key does. `argument` comes from the table of keys. */
typedef bool rp_command(rp_editor *editor, int argument, rp_error *err);

void rp_editor_say(rp_editor *editor, const char *format, ...) RP_PRINTF(2, 3);
void rp_editor_complain(rp_editor *editor, const rp_error *err);

/* After the level has changed: derives all that is shown and heard. */
bool rp_editor_refresh(rp_editor *editor, rp_error *err);
/* Makes the level the one that the history holds. */
bool rp_editor_restore(rp_editor *editor, rp_error *err);
/* Ends a change of the level, as one step of the history. If it failed, or this does, it is taken back and
 * the error is shown. Returns false only if even that fails. */
bool rp_editor_end_change(rp_editor *editor, bool ok, rp_error *err);

/* Of the song, or of the events if they go on for longer. */
double rp_editor_duration_s(const rp_editor *editor);
bool rp_editor_is_playing(const rp_editor *editor);
double rp_editor_time_s(const rp_editor *editor);
/* Keeps within the song, if there is one, and takes the playback along. */
bool rp_editor_go(rp_editor *editor, rp_position position, rp_error *err);
/* The ends in order. False if there is no range. */
bool rp_editor_range(const rp_editor *editor, double *from_s, double *to_s);

void rp_editor_clear(rp_editor *editor);

#endif
