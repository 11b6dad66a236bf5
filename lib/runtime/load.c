/* load.c - the reader of course files. rp-course(5) describes them. Every count and number is checked, so a
 * file need not be trusted. */
#include "runtime/course.h"

#include <math.h>
#include <string.h>

/* Wider than any level, and narrow enough that no arithmetic overflows. */
#define MOST_TIME_S 1e7
#define MOST_END_S 1e11
#define MOST_BEATS 1e8
#define MOST_X 1e15
#define LEAST_SPEED 1e-7
#define MOST_SPEED 1e10

/* The fewest bytes that each takes in a file. */
enum { PROPERTY_BYTES = 11, SEGMENT_BYTES = 56, LEG_BYTES = 24, PIECE_BYTES = 43 };

static const char CUT_SHORT[] = "the course is cut short: export it again";
static const char DAMAGED[] = "the course is damaged: export it again";
static const char NO_MEMORY[] = "out of memory";

/* After the first fault it has nothing left, and gives zeros. */
typedef struct reader {
    rp_course *course;
    const unsigned char *next;
    size_t left;
    const char *fault;
} reader;

static bool expect(reader *r, bool holds, const char *fault)
{
    if (!holds && !r->fault) {
        r->fault = fault;
        r->left = 0;
    }
    return !r->fault;
}

static uint64_t read_unsigned(reader *r, size_t size)
{
    uint64_t value = 0;
    if (!expect(r, r->left >= size, CUT_SHORT))
        return 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)*r->next++ << 8 * i;
    r->left -= size;
    return value;
}

static double within(reader *r, double value, double min, double max)
{
    return expect(r, value >= min && value <= max, DAMAGED) ? value : 0;
}

static double read_number(reader *r, double min, double max)
{
    uint64_t bits = read_unsigned(r, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return within(r, value, min, max);
}

static const char *read_text(reader *r)
{
    size_t length = (size_t)read_unsigned(r, 4);
    if (!expect(r, length < r->left, CUT_SHORT) || !expect(r, r->next[length] == 0, DAMAGED))
        return "";
    const char *text = (const char *)r->next;
    r->next += length + 1;
    r->left -= length + 1;
    return text;
}

/* Reads a count, and makes room for that many, if the rest of the file could hold them. */
static void *read_list(reader *r, size_t *count, size_t least_bytes, size_t item_size)
{
    size_t stated = (size_t)read_unsigned(r, 4);
    if (!expect(r, stated <= r->left / least_bytes, CUT_SHORT) || stated == 0)
        return NULL;
    void *items = rp_course_alloc(r->course, stated, item_size);
    *count = expect(r, items != NULL, NO_MEMORY) ? stated : 0;
    return items;
}

static rp_properties read_properties(reader *r)
{
    rp_properties properties = {NULL, 0};
    rp_property *items = (rp_property *)read_list(r, &properties.count, PROPERTY_BYTES, sizeof(rp_property));
    for (size_t i = 0; i < properties.count; i++) {
        items[i].name = read_text(r);
        uint64_t sort = read_unsigned(r, 1);
        if (sort == 't')
            items[i].text = read_text(r);
        else if (expect(r, sort == 'n', DAMAGED))
            items[i].number = read_number(r, -INFINITY, INFINITY);
    }
    properties.items = items;
    return properties;
}

static const rp_property *find_property(rp_properties properties, const char *name)
{
    for (size_t i = 0; i < properties.count; i++) {
        if (strcmp(properties.items[i].name, name) == 0)
            return &properties.items[i];
    }
    return NULL;
}

const char *rp_property_text(rp_properties properties, const char *name, const char *fallback)
{
    const rp_property *found = find_property(properties, name);
    return found && found->text ? found->text : fallback;
}

double rp_property_number(rp_properties properties, const char *name, double fallback)
{
    const rp_property *found = find_property(properties, name);
    return found && !found->text ? found->number : fallback;
}

static void read_rules(reader *r, rp_rules *rules)
{
    rp_properties given = read_properties(r);
    for (const rp_rule *rule = rp_rule_table; rule->name; rule++) {
        double value = rp_property_number(given, rule->name, NAN);
        *rp_rule_in(rules, rule) = isnan(value) ? rule->usual : within(r, value, rule->min, rule->max);
    }
}

static void read_tempo(reader *r, rp_tempo_map *map)
{
    map->items = (rp_tempo_segment *)read_list(r, &map->count, SEGMENT_BYTES, sizeof *map->items);
    for (size_t i = 0; i < map->count; i++) {
        rp_tempo_segment *segment = &map->items[i];
        segment->beat = read_number(r, -MOST_BEATS, MOST_BEATS);
        segment->time_s = read_number(r, -MOST_TIME_S, MOST_TIME_S);
        segment->bpm = read_number(r, RP_MIN_BPM, RP_MAX_BPM);
        segment->meter = read_number(r, 0, RP_MAX_METER);
        segment->stop_s = read_number(r, 0, MOST_TIME_S);
        segment->delay_s = read_number(r, 0, MOST_TIME_S);
        segment->warp_beats = read_number(r, 0, MOST_BEATS);
        expect(r, segment->meter == 0 || segment->meter >= RP_MIN_METER, DAMAGED);
        expect(r, i == 0 || segment->beat > segment[-1].beat, DAMAGED);
    }
    if (r->fault || map->count == 0)
        return;
    rp_tempo_derive(map);
    within(r, map->items[map->count - 1].time_s, -MOST_TIME_S, MOST_TIME_S);
}

static void read_travel(reader *r, rp_speed_map *speeds)
{
    speeds->origin = read_number(r, -MOST_X, MOST_X);
    speeds->speed = read_number(r, LEAST_SPEED, MOST_SPEED);
    rp_speed_leg *legs = (rp_speed_leg *)read_list(r, &speeds->count, LEG_BYTES, sizeof(rp_speed_leg));
    for (size_t i = 0; i < speeds->count; i++) {
        legs[i].time_s = read_number(r, -MOST_TIME_S, MOST_TIME_S);
        legs[i].x = read_number(r, -MOST_X, MOST_X);
        legs[i].speed = read_number(r, LEAST_SPEED, MOST_SPEED);
    }
    speeds->changes = legs;
    speeds->stride = sizeof *legs;
}

/* The number of names, if it is none of them. */
static int index_of(const char *const *names, const char *name)
{
    int index = 0;
    while (names[index] && strcmp(names[index], name) != 0)
        index++;
    return index;
}

static void read_members(reader *r, rp_piece *piece)
{
    rp_properties given = piece->properties;
    piece->label = rp_property_text(given, "label", NULL);
    if (rp_kind_has(piece->kind, RP_MEMBER_COLOR)) {
        piece->color = (rp_color)index_of(rp_color_names, rp_property_text(given, "color", "red"));
        expect(r, piece->color < RP_COLOR_COUNT, DAMAGED);
    }
    piece->low = rp_kind_has(piece->kind, RP_MEMBER_LOW) && rp_property_number(given, "low", 0) != 0;
    if (rp_kind_has(piece->kind, RP_MEMBER_VELOCITY))
        piece->velocity = within(r, rp_property_number(given, "velocity", 0), -MOST_SPEED, MOST_SPEED);
    piece->height =
        rp_kind_has(piece->kind, RP_MEMBER_HEIGHT) ? rp_property_number(given, "height", NAN) : NAN;
    expect(r, isnan(piece->height) || fabs(piece->height) <= RP_MAX_HEIGHT, DAMAGED);
    piece->high = rp_kind_has(piece->kind, RP_MEMBER_HIGH) && rp_property_number(given, "high", 0) != 0;
    piece->target =
        rp_kind_has(piece->kind, RP_MEMBER_TARGET) ? rp_property_text(given, "target", NULL) : NULL;
    piece->by = rp_kind_has(piece->kind, RP_MEMBER_BY) ? rp_property_text(given, "by", NULL) : NULL;
    piece->limb_lost_s = rp_property_number(given, "limb_lost", INFINITY);
}

static void read_piece(reader *r, rp_piece *piece)
{
    const char *kind = read_text(r);
    piece->kind = (rp_kind)index_of(rp_kind_names, kind);
    expect(r, strcmp(kind, rp_kinds[piece->kind].name) == 0,
           "the course has a kind of event that this runtime lacks: upgrade it");
    piece->id = read_text(r);
    piece->type = read_text(r);
    piece->time_s = read_number(r, -MOST_TIME_S, MOST_TIME_S);
    piece->end_s = read_number(r, piece->time_s, MOST_END_S);
    piece->x = read_number(r, -MOST_X, MOST_X);
    piece->properties = read_properties(r);
    read_members(r, piece);
}

static void read_course(reader *r, rp_course *course)
{
    uint64_t version = read_unsigned(r, 4);
    expect(r, version > 0, DAMAGED);
    expect(r, version <= RP_COURSE_VERSION, "the course is of a later version than this runtime: upgrade it");
    course->duration_s = read_number(r, 0, MOST_END_S);
    course->properties = read_properties(r);
    course->fingerprint = rp_property_text(course->properties, "level", NULL);
    read_rules(r, &course->rules);
    read_tempo(r, &course->tempo);
    read_travel(r, &course->speeds);
    rp_piece *pieces = (rp_piece *)read_list(r, &course->pieces.count, PIECE_BYTES, sizeof(rp_piece));
    course->pieces.items = pieces;
    for (size_t i = 0; i < course->pieces.count && !r->fault; i++) {
        read_piece(r, &pieces[i]);
        expect(r, i == 0 || rp_us_from_s(pieces[i].time_s) >= rp_us_from_s(pieces[i - 1].time_s), DAMAGED);
    }
    expect(r, r->left == 0, DAMAGED);
}

const char *rp_course_load(rp_course *course, const void *bytes, size_t size)
{
    const size_t magic_size = sizeof RP_COURSE_MAGIC - 1;
    memset(course, 0, sizeof *course);
    if (size < magic_size || memcmp(bytes, RP_COURSE_MAGIC, magic_size) != 0)
        return "this is not a course: make one with rp-export --format course";
    /* The texts stay where they are, in a copy. */
    unsigned char *copy = (unsigned char *)rp_course_alloc(course, size, 1);
    if (!copy)
        return NO_MEMORY;
    memcpy(copy, bytes, size);
    reader r = {course, copy + magic_size, size - magic_size, NULL};
    read_course(&r, course);
    if (r.fault || !expect(&r, rp_course_lay(course), NO_MEMORY))
        rp_course_clear(course);
    return r.fault;
}
