#include "place/actions.h"

#include "base/escape.h"
#include "document/document.h"
#include "level/position.h"

#include <stdlib.h>

enum { ID_WIDTH = 10, TYPE_WIDTH = 11, COLOR_WIDTH = 6 };

static void add_padded(rp_text *text, const char *name, size_t width)
{
    size_t start = text->length, characters = 0;
    rp_escape_line_start(text, name, "\\");
    for (size_t i = start; i < text->length; i++)
        characters += (text->bytes[i] & 0xC0) != 0x80;
    rp_text_repeat(text, " ", characters < width ? width - characters + 1 : 1);
}

static void add_columns(rp_text *text, const char *const cells[9])
{
    add_padded(text, cells[0], ID_WIDTH);
    add_padded(text, cells[1], TYPE_WIDTH);
    add_padded(text, cells[2], COLOR_WIDTH);
    rp_text_printf(text, "%-9s %8s %9s %11s %6s  %s\n", cells[3], cells[4], cells[5], cells[6], cells[7],
                   cells[8]);
}

static void add_row(rp_text *text, const rp_level *level, const rp_event *event)
{
    static const rp_digits none = {"-"};
    bool has_beats = level->tempo.count > 0;
    const char *color = rp_value_text(rp_event_member(level, event, "color"));
    rp_digits bar = has_beats ? rp_bar_and_beat(&level->tempo, event->at.beat) : none;
    rp_digits beat = has_beats ? rp_decimal(event->at.beat, 3) : none;
    rp_digits time = rp_decimal(event->at.time_s, 3), x = rp_decimal(event->at.x, 1);
    rp_digits length = !event->has_end ? none
                       : has_beats     ? rp_decimal(event->end.beat - event->at.beat, 3)
                                       : rp_decimal(event->end.time_s - event->at.time_s, 3);
    add_columns(text,
                (const char *const[]){event->id, event->type, color ? color : none.text, bar.text, beat.text,
                                      time.text, x.text, length.text, rp_anchor_names[event->anchor]});
}

bool rp_place_list(rp_text *text, const rp_level *level, const rp_selection *selection, rp_list_format format,
                   rp_error *err)
{
    bool *marks = rp_selection_mark(level, selection, err);
    if (!marks)
        return false;
    if (format == RP_LIST_TEXT)
        add_columns(text, (const char *const[]){"id", "type", "color", "bar:beat", "beat", "time", "x",
                                                "length", "anchor"});
    for (size_t i = 0; i < level->events.count; i++) {
        if (marks[i] && format == RP_LIST_TEXT) {
            add_row(text, level, &level->events.items[i]);
        } else if (marks[i]) {
            rp_event_write(text, &level->events.items[i]);
            rp_text_add_char(text, '\n');
        }
    }
    free(marks);
    return rp_text_ok(text, err);
}
