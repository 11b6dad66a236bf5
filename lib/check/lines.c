#include "check/lines.h"

#include "base/json_scan.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static size_t count_newlines(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

static const char *next_item(const char *item)
{
    const char *end = rp_json_scan_end(item);
    return end ? rp_json_scan_next(end) : NULL;
}

/* A place is a member's name, or opens a message about form: "line 7, column 2" or "events[12].beat". */
static size_t line_of_place(const char *source, const char *place)
{
    static const char label[] = "line ";
    size_t stated = strncmp(place, label, strlen(label)) == 0 ? strtoul(place + strlen(label), NULL, 10) : 0;
    if (stated > 0)
        return stated;
    char key[32];
    size_t length = strcspn(place, ".[: ");
    snprintf(key, sizeof key, "%.*s", (int)length, place);
    const char *value = rp_json_scan_member(source, key);
    if (value && *value == '[' && place[length] == '[') {
        value = rp_json_scan_next(value);
        for (size_t index = strtoul(place + length + 1, NULL, 10); value && index > 0; index--)
            value = next_item(value);
    }
    return 1 + (value ? count_newlines(source, value) : 0);
}

typedef struct spot {
    const char *text;
    size_t line;
} spot;

/* By source_index. */
static spot *find_events(const char *source, size_t count, rp_error *err)
{
    spot *spots = rp_alloc(count + 1, sizeof *spots, err), last = {source, 1};
    const char *list = rp_json_scan_member(source, "events"), *item = list ? rp_json_scan_next(list) : NULL;
    for (size_t i = 0; spots && i < count; i++) {
        if (item) {
            last = (spot){item, last.line + count_newlines(last.text, item)};
            item = next_item(item);
        }
        spots[i] = last;
    }
    return spots;
}

/* Goes as far along the path, from the step `first` on, as the text allows. */
static spot follow(spot from, const json_t *path, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const json_t *step = json_array_get(path, i);
        const char *to = json_is_string(step) ? rp_json_scan_member(from.text, json_string_value(step))
                                              : rp_json_scan_next(from.text);
        for (json_int_t index = json_integer_value(step); to && index > 0; index--)
            to = next_item(to);
        if (!to)
            break;
        from = (spot){to, from.line + count_newlines(from.text, to)};
    }
    return from;
}

size_t *rp_findings_lines(const rp_findings *findings, const char *source, rp_error *err)
{
    spot *events = find_events(findings->count ? source : "", findings->level->events.count, err);
    size_t *lines = events ? rp_alloc(findings->count + 1, sizeof *lines, err) : NULL;
    const json_t *top_key = NULL; /* the last one looked up: to pass over the events is slow */
    spot top = {source, 1};
    for (size_t i = 0; lines && i < findings->count; i++) {
        const rp_finding *finding = &findings->items[i];
        const json_t *path = json_object_get(finding->details, RP_FINDING_PATH);
        if (finding->event && !finding->member) {
            lines[i] = follow(events[finding->event->source_index], path, 2, json_array_size(path)).line;
        } else if (json_array_size(path)) {
            if (!json_equal(top_key, json_array_get(path, 0)))
                top = follow((spot){source, 1}, path, 0, 1);
            top_key = json_array_get(path, 0);
            lines[i] = follow(top, path, 1, json_array_size(path)).line;
        } else {
            lines[i] =
                line_of_place(source, finding->member ? finding->member : rp_text_string(&finding->message));
        }
    }
    free(events);
    return lines;
}
