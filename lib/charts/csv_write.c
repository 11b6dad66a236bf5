/* csv_write.c - a row for each event, with all that it holds. */
#include "charts/csv.h"
#include "charts/stamp.h"
#include "charts/writer.h"

#include <math.h>
#include <string.h>

static void write_point(rp_text *text, const rp_point *point)
{
    for (rp_anchor coordinate = RP_ANCHOR_BEAT; coordinate <= RP_ANCHOR_X; coordinate++) {
        rp_text_add_char(text, ',');
        if (point && !isnan(rp_point_get(*point, coordinate)))
            rp_text_add_decimal(text, rp_point_get(*point, coordinate), rp_coordinate_decimals(coordinate));
    }
}

/* Those without a column of their own, as a JSON object; and then the stamp. */
static bool write_members(rp_text *text, const rp_event *event, const rp_stamp *stamp, rp_error *err)
{
    rp_value *others = NULL;
    bool ok = true;
    RP_EACH_MEMBER (value, event->members) {
        bool has_column = (strcmp(value->key, "color") == 0 && rp_kind_has_color(event->kind)) ||
                          (strcmp(value->key, "label") == 0 && rp_value_is(value, RP_VALUE_TEXT));
        ok = ok && (has_column || rp_object_put(&others, value->key, rp_value_clone(value), err));
    }
    rp_text json = {0};
    if (others)
        rp_value_write(&json, others);
    rp_csv_add_text(text, rp_text_string(&json));
    rp_text_add_char(text, ',');
    rp_stamp_write(text, stamp, others);
    ok = ok && rp_text_ok(&json, err);
    rp_text_clear(&json);
    rp_value_free(others);
    return ok;
}

bool rp_csv_write(rp_export *export, rp_error *err)
{
    rp_text *text = &export->bytes;
    rp_text_add(text, "id,type,color,anchor,beat,time,x,end_beat,end_time,end_x,label,members,rp_exported\n");
    rp_timebase timebase = rp_timebase_of(export->level);
    for (size_t i = 0; i < export->level->events.count; i++) {
        const rp_event *event = &export->level->events.items[i];
        rp_caption caption = rp_caption_of(export->level, event);
        rp_csv_add_text(text, event->id);
        rp_text_add_char(text, ',');
        rp_csv_add_text(text, event->type);
        rp_text_printf(text, ",%s,%s", rp_caption_color_name(caption), rp_anchor_names[event->anchor]);
        write_point(text, &event->at);
        write_point(text, event->has_end ? &event->end : NULL);
        rp_text_add_char(text, ',');
        rp_csv_add_text(text, caption.label);
        rp_text_add_char(text, ',');
        rp_stamp stamp = rp_stamp_of(export->level, timebase, event);
        if (!write_members(text, event, &stamp, err))
            return false;
        rp_text_add_char(text, '\n');
    }
    return true;
}
