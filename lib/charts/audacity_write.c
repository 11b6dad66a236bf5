/* audacity_write.c - a label for each event. */
#include "charts/writer.h"

bool rp_audacity_write(rp_export *export, rp_error *err)
{
    for (size_t i = 0; i < export->level->events.count; i++) {
        const rp_event *event = &export->level->events.items[i];
        rp_text_printf(&export->bytes, "%.6f\t%.6f\t", event->at.time_s, rp_event_end_time_s(event));
        rp_caption_write(&export->bytes, rp_caption_of(export->level, event), "");
        rp_text_add_char(&export->bytes, '\n');
    }
    rp_export_report_losses(export);
    return rp_text_ok(&export->bytes, err);
}
