#include "charts/caption.h"

#include <string.h>
#include <strings.h>

static const char PREFIX[] = "rp:";

const char *rp_event_label(const rp_level *level, const rp_event *event)
{
    const char *label = rp_value_text(rp_event_member(level, event, "label"));
    return label ? label : "";
}

bool rp_event_set_label(const rp_level *level, rp_event *event, const char *label, rp_error *err)
{
    if (strcmp(label, rp_event_label(level, event)) == 0)
        return true;
    if (*label)
        return rp_event_set_member(event, "label", rp_value_of_text(label), err);
    rp_object_remove(event->members, "label");
    return true;
}

/* If the next word is one of the first `count` names, steps over it and gives its index; otherwise -1. */
static int take_word(const char **text, const char *const *names, int count)
{
    size_t length = strcspn(*text, " ");
    for (int i = 0; i < count; i++) {
        if (strlen(names[i]) == length && strncasecmp(*text, names[i], length) == 0) {
            *text += length + ((*text)[length] == ' ');
            return i;
        }
    }
    return -1;
}

rp_caption rp_caption_parse(const char *text)
{
    rp_caption cue = {RP_KIND_CUE, -1, text};
    if (strncasecmp(text, PREFIX, strlen(PREFIX)) != 0)
        return cue;
    text += strlen(PREFIX);
    int kind = take_word(&text, rp_kind_names, RP_KIND_UNKNOWN);
    if (kind < 0)
        return cue;
    int color = rp_kind_has_color(kind) ? take_word(&text, rp_color_names, RP_COLOR_COUNT) : -1;
    return (rp_caption){kind, color, text};
}

rp_caption rp_caption_of(const rp_level *level, const rp_event *event)
{
    return (rp_caption){event->kind == RP_KIND_UNKNOWN ? RP_KIND_CUE : event->kind,
                        rp_kind_has_color(event->kind) ? (int)rp_event_color(level, event) : -1,
                        rp_event_label(level, event)};
}

void rp_caption_write(rp_text *text, rp_caption caption, const char *forbidden)
{
    bool would_be_misread = rp_caption_parse(caption.label).label != caption.label;
    if (caption.kind != RP_KIND_CUE || would_be_misread) {
        rp_text_printf(text, "%s%s", PREFIX, rp_kind_names[caption.kind]);
        if (caption.color >= 0)
            rp_text_printf(text, " %s", rp_color_names[caption.color]);
        if (*caption.label)
            rp_text_add_char(text, ' ');
    }
    rp_text_add_line(text, caption.label, forbidden);
}

void rp_text_add_line(rp_text *text, const char *string, const char *forbidden)
{
    for (; *string; string++)
        rp_text_add_char(text, (unsigned char)*string < ' ' || strchr(forbidden, *string) ? ' ' : *string);
}
