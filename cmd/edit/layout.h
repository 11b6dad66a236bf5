/* layout.h - which rows show what, and which moment each column shows. */
#ifndef RP_EDIT_LAYOUT_H
#define RP_EDIT_LAYOUT_H

#include "draw/view.h"
#include "edit/editor.h"

#define RP_EDIT_MIN_COLUMNS 40
#define RP_EDIT_MIN_ROWS 17

typedef struct rp_layout {
    int width, cursor_column;
    /* The first row of each part, from the top. */
    int title, sections, overview, bars, wave, seconds, side, flags, units, message;
    int wave_rows, side_rows;
    rp_view view;
} rp_layout;

rp_layout rp_layout_now(const rp_editor *editor);
/* It may be off the screen. */
int rp_layout_column(const rp_layout *layout, double time_s);

#endif
