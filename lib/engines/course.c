/* course.c - the file that the runtime loads. rp-course(5) describes it. */
#include "base/names.h"
#include "base/number.h"
#include "engines/export.h"
#include "fight/fight.h"
#include "level/mark.h"

#include <math.h>
#include <string.h>

/* Each event repeats its type's defaults, so a small level could ask for any size. */
enum { MOST_MIB = 256 };

/* What only the tools have a use for. */
static const char *const TOOLS_OWN[] = {RP_MARK_KEY, "allow", "anchor", "extends", "length", NULL};

typedef struct writer {
    rp_text *bytes;
    rp_text name;            /* of the property in hand */
    size_t count_at, listed; /* of the list of properties in hand */
} writer;

static bool has_room(const writer *w)
{
    return w->bytes->length <= (size_t)MOST_MIB << 20;
}

static void add_unsigned(writer *w, uint64_t value, size_t size)
{
    unsigned char bytes[sizeof value];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
    rp_text_add_bytes(w->bytes, bytes, size);
}

static void add_numbers(writer *w, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        add_unsigned(w, bits, sizeof bits);
    }
}

#define ADD_NUMBERS(w, ...) add_numbers(w, (double[]){__VA_ARGS__}, RP_COUNT(((double[]){__VA_ARGS__})))

static void add_text(writer *w, const char *text)
{
    add_unsigned(w, strlen(text), 4);
    rp_text_add_bytes(w->bytes, text, strlen(text) + 1);
}

static void open_properties(writer *w)
{
    w->count_at = w->bytes->length;
    w->listed = 0;
    add_unsigned(w, 0, 4);
}

static void add_property(writer *w, rp_property property)
{
    add_text(w, property.name);
    rp_text_add_char(w->bytes, property.text ? 't' : 'n');
    if (property.text)
        add_text(w, property.text);
    else
        ADD_NUMBERS(w, property.number);
    w->listed++;
    for (size_t i = 0; i < 4 && !w->bytes->failed; i++)
        w->bytes->bytes[w->count_at + i] = (char)(w->listed >> 8 * i);
}

/* A property for each text, number and truth value in it. */
static void add_member(writer *w, const char *key, const rp_value *value, bool is_nested)
{
    size_t outer = w->name.length;
    if (!has_room(w))
        return;
    rp_text_add(&w->name, is_nested ? "." : "");
    rp_text_add(&w->name, key);
    RP_EACH_MEMBER (inner, value)
        add_member(w, inner->key, inner, true);
    for (size_t i = 0; i < rp_list_count(value); i++)
        add_member(w, rp_decimal((double)i, 0).text, rp_list_at(value, i), true);
    if (rp_value_is(value, RP_VALUE_TEXT) || rp_value_is_number(value) || rp_value_is(value, RP_VALUE_TRUE) ||
        rp_value_is(value, RP_VALUE_FALSE))
        add_property(w, (rp_property){rp_text_string(&w->name), rp_value_text(value),
                                      rp_value_is(value, RP_VALUE_TRUE) ? 1 : rp_value_number(value)});
    rp_text_truncate(&w->name, outer);
}

static void add_members(writer *w, const rp_level *level, const rp_event *event, const rp_value *members)
{
    RP_EACH_MEMBER (member, members)
        if (member == rp_event_member(level, event, member->key) && !rp_names_contain(TOOLS_OWN, member->key))
            add_member(w, member->key, member, false);
}

/* Its own, then those of its type and of each that it extends, unless a nearer one has the name. */
static void add_event_members(writer *w, const rp_level *level, const rp_piece *piece)
{
    const rp_event *event = piece->event;
    open_properties(w);
    if (piece->by)
        add_property(w, (rp_property){"limb_lost", NULL, piece->limb_lost_s});
    add_members(w, level, event, event->members);
    for (const rp_type *type = rp_type_find(level, event->type); type; type = type->parent)
        add_members(w, level, event, type->members);
}

static void add_heading(writer *w, const rp_course *course)
{
    rp_text_add(w->bytes, RP_COURSE_MAGIC);
    add_unsigned(w, RP_COURSE_VERSION, 4);
    ADD_NUMBERS(w, course->duration_s);
    open_properties(w);
    add_property(w, (rp_property){"title", rp_title(course->level), 0});
    add_property(w, (rp_property){"audio", rp_audio_path(course->level), 0});
    add_property(w, (rp_property){"level", course->fingerprint, 0});
    RP_EACH_MEMBER (value, course->level->members) {
        const char *key = value->key;
        if (strcmp(key, "about") == 0 || strcmp(key, "props") == 0 || strcmp(key, "units_per_metre") == 0 ||
            strncmp(key, "x-", 2) == 0)
            add_member(w, key, value, false);
    }
    rp_rules rules = course->rules;
    open_properties(w);
    for (const rp_rule *rule = rp_rule_table; rule->name; rule++)
        add_property(w, (rp_property){rule->name, NULL, *rp_rule_in(&rules, rule)});
}

static void add_timeline(writer *w, const rp_course *course)
{
    add_unsigned(w, course->tempo.count, 4);
    for (size_t i = 0; i < course->tempo.count; i++) {
        const rp_tempo_segment *s = &course->tempo.items[i];
        ADD_NUMBERS(w, s->beat, s->time_s, s->bpm, s->meter, s->stop_s, s->delay_s, s->warp_beats);
    }
    ADD_NUMBERS(w, course->speeds.origin, course->speeds.speed);
    add_unsigned(w, course->speeds.count, 4);
    for (size_t i = 0; i < course->speeds.count; i++) {
        rp_speed_leg leg = rp_speed_map_change(&course->speeds, i);
        ADD_NUMBERS(w, leg.time_s, leg.x, leg.speed);
    }
}

static void add_pieces(writer *w, const rp_course *course)
{
    size_t count = 0;
    for (size_t i = 0; i < course->pieces.count; i++)
        count += !rp_event_is_lock(course->pieces.items[i].event);
    add_unsigned(w, count, 4);
    for (size_t i = 0; i < course->pieces.count && has_room(w); i++) {
        const rp_piece *piece = &course->pieces.items[i];
        if (rp_event_is_lock(piece->event))
            continue;
        add_text(w, rp_kinds[piece->kind].name);
        add_text(w, piece->id);
        add_text(w, piece->type);
        ADD_NUMBERS(w, piece->time_s, fmax(piece->time_s, piece->end_s), piece->x);
        add_event_members(w, course->level, piece);
    }
}

bool rp_course_write(rp_export *export, rp_error *err)
{
    rp_course course;
    if (!rp_fight_course(&course, export->level, true, err))
        return false;
    writer w = {.bytes = &export->bytes};
    add_heading(&w, &course);
    add_timeline(&w, &course);
    add_pieces(&w, &course);
    if (export->level->bodies.count > 0)
        rp_remarks_add(&export->remarks, "left out the bosses' bodies: rp-fracture referees a fight");
    bool ok = rp_text_ok(&w.name, err) &&
              (has_room(&w) || rp_fail(err,
                                       "the course would pass its limit of %d MiB: give events and their "
                                       "types fewer members",
                                       MOST_MIB));
    rp_text_clear(&w.name);
    rp_course_clear(&course);
    return ok;
}
