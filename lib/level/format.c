#include "level/format.h"

#include "base/memory.h"
#include "base/names.h"
#include "level/aside.h"
#include "level/level.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#define LEAST_TO_MISSPELL 5 /* letters: "rate" is no slip for "late" */
#define TIME_ROUNDING_S 2.5e-6
enum { SHARE_DECIMALS = 3 };

/* Each table first says which struct it is for, as RECORD. */
#define FIELD(field) .offset = offsetof(RECORD, field), .size = sizeof(((RECORD *)0)->field)
#define ROW(key, as, field) .name = (key), .storage = RP_AS_##as, FIELD(field)
#define NUMBER(key, field, low, high) ROW(key, NUMBER, field), .min = (low), .max = (high)
#define NUMBERS(key, field, low, high) ROW(key, NUMBERS, field), .min = (low), .max = (high)
#define INTEGER(key, field, low, high) ROW(key, INTEGER, field), .min = (low), .max = (high)
#define CHOICE(key, field, names) ROW(key, CHOICE, field), .choices = (names)
#define ITEMS(key, as, field, table)                                         \
    .name = (key), .storage = RP_AS_##as, .offset = offsetof(RECORD, field), \
    .size = sizeof(*((RECORD *)0)->field.items), .within = (table)
#define EXTRAS .storage = RP_AS_EXTRAS, .offset = offsetof(RECORD, members), .size = sizeof(rp_value *)
#define FINE .decimals = RP_TIME_DECIMALS
#define LAX .is_lax = true
#define LENIENT .only = RP_NO_CASE
#define SECONDS(key, field) NUMBER(key, field, -RP_MAX_TIME_S, RP_MAX_TIME_S)
#define SHARE(key, field) NUMBER(key, field, 0, 1), .decimals = SHARE_DECIMALS, LAX

/* clang-format off */
#define COORDINATES(beat, time_s, x) \
    {NUMBER("beat", beat, -RP_MAX_BEAT, RP_MAX_BEAT), .usual = NAN}, \
    {SECONDS("time", time_s), .usual = NAN}, \
    {NUMBER("x", x, -RP_MAX_X, RP_MAX_X), .usual = NAN}
/* clang-format on */

/* ---- The song and its timing */

static bool finish_digest(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    rp_digest *digest = field;
    const char *hex;
    if (!rp_expect_string(found, place, &hex, err))
        return false;
    size_t length = strspn(hex, "0123456789abcdefABCDEF");
    if (length != sizeof digest->hex - 1 || hex[length])
        return rp_fail_field(err, place, found, "the 64 hexadecimal digits that sha256sum prints");
    for (size_t i = 0; i < length; i++)
        digest->hex[i] = (char)tolower((unsigned char)hex[i]);
    return true;
}

#define RECORD rp_recording
const rp_member rp_audio_members[] = {
    {ROW("path", OWN_TEXT, path)},
    {NUMBER("duration", duration_s, 0, RP_MAX_TIME_S), FINE, .is_optional = true},
    {INTEGER("sample_rate", sample_rate_hz, 1, INT_MAX), .is_optional = true},
    {INTEGER("channels", channels, 1, INT_MAX), .is_optional = true},
    {ROW("sha256", CHARS, sha256), .finish = finish_digest, .is_optional = true},
    {EXTRAS}};
#undef RECORD

static bool finish_audio(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    (void)found, (void)place, (void)err;
    rp_recording *audio = field;
    audio->present = true;
    if (audio->path && !*audio->path) {
        free(audio->path);
        audio->path = NULL;
    }
    return true;
}

#define RECORD rp_tempo_segment
const rp_member rp_segment_members[] = {
    {NUMBER("beat", beat, -RP_MAX_BEAT, RP_MAX_BEAT), FINE},
    {SECONDS("time", time_s), FINE},
    {NUMBER("bpm", bpm, RP_MIN_BPM, RP_MAX_BPM), FINE, .required = "a number"},
    {NUMBER("meter", meter, RP_MIN_METER, RP_MAX_METER), FINE, .is_optional = true},
    {NUMBER("stop", stop_s, 0, RP_MAX_TIME_S), FINE, .is_optional = true},
    {NUMBER("delay", delay_s, 0, RP_MAX_TIME_S), FINE, .is_optional = true},
    {NUMBER("warp", warp_beats, 0, RP_MAX_BEAT), FINE, .is_optional = true},
    {EXTRAS}};
#undef RECORD

static bool finish_segment(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    (void)field;
    return place->index == 0 || rp_field_require(found, place, "beat", "a number", err);
}

static bool finish_tempo(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    rp_tempo_map *map = field;
    if (!rp_tempo_update(map, err)) {
        rp_error_locate(err, NULL, rp_list_at(found, err->place.item - 1));
        return rp_fail_in_field(err, place->parent);
    }
    for (size_t i = 0; i < map->count; i++) {
        const rp_value *stated = rp_field(rp_list_at(found, i), "time");
        double late_s = stated ? rp_value_number(stated) - map->items[i].time_s : 0;
        map->items[i].misstated_s = fabs(late_s) > TIME_ROUNDING_S ? late_s : 0;
    }
    return true;
}

#define TEMPO_MAP                                                                                          \
    ITEMS("tempo", LIST, tempo, rp_segment_members), .max = RP_MAX_TEMPO_SEGMENTS, .each = finish_segment, \
                                                     .finish = finish_tempo

bool rp_expect_place(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    return rp_point_is_given(*(rp_point *)field) ||
           rp_fail_field(err, place, found, "a \"beat\", a \"time\" or an \"x\" in it");
}

static bool finish_change(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    rp_speed_change *change = field;
    bool is_implied = !rp_field(found, "anchor");
    change->source_index = place->index;
    change->at = change->stated;
    change->anchor = is_implied ? rp_point_first_given(change->at) : change->anchor;
    /* A lone x must be run to before it can become a time: until then, this marks it. */
    change->disagrees = is_implied && change->anchor == RP_ANCHOR_X;
    return rp_expect_place(&change->at, found, place, err) &&
           rp_field_require(found, place, rp_anchor_names[change->anchor], "a number, since it is the anchor",
                            err);
}

#define RECORD rp_speed_change
static const rp_member CHANGE[] = {
    {CHOICE("anchor", anchor, rp_anchor_names)},
    COORDINATES(stated.beat, stated.time_s, stated.x),
    {NUMBER("factor", factor, RP_MIN_FACTOR, RP_MAX_FACTOR), .required = "a number, such as 1.5"},
    {.name = "auto", LAX},
    {EXTRAS}};
#undef RECORD

#define RECORD rp_runner
static const rp_member RUNNER[] = {
    {NUMBER("origin", origin, -RP_MAX_X, RP_MAX_X)},
    {NUMBER("speed", speed, RP_MIN_SPEED, RP_MAX_SPEED), .usual = RP_DEFAULT_SPEED},
    {ITEMS("changes", LIST, changes, CHANGE), .max = RP_MAX_SPEED_CHANGES, .each = finish_change},
    {EXTRAS}};
#undef RECORD

/* ---- Rules and fights */

#define RECORD rp_rules
#define RULE(key, field, value, low, high) {NUMBER(key, field, low, high), .usual = (value)},
static const rp_member RULES[] = {RP_RULES(RULE){0}};
#undef RECORD

/* Unknown members are kept, but one that is a letter off a rule would leave that rule silently unset. */
static bool finish_rules(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    RP_EACH_MEMBER (member, found)
        for (const rp_member *rule = RULES; rule->name; rule++)
            if (strlen(rule->name) >= LEAST_TO_MISSPELL && strcmp(member->key, rule->name) != 0 &&
                rp_names_alike(member->key, rule->name))
                return rp_fail(err, "rules.%s is not a rule, expected \"%s\"", member->key, rule->name) ||
                       rp_fail_at(err, RP_IN_KEY(place, member->key), member);
    rp_rules_settle(field);
    return true;
}

#define RECORD rp_weapon
const rp_member rp_weapon_members[] = {{NUMBER("mass", mass_kg, RP_MIN_MASS_KG, RP_MAX_MASS_KG), .usual = 5},
                                       {NUMBER("speed", speed_m_s, 1e-3, 1e6), .usual = 200},
                                       {NUMBER("damage", damage, 0, RP_MAX_HP), .usual = 40},
                                       {NUMBER("contact_time", contact_s, 1e-9, 60), .usual = 0.01},
                                       {NUMBER("bounce", bounce, 0, 1)},
                                       {NUMBER("range", range_m, 1e-3, 1e6), .usual = 1000},
                                       {0}};
#undef RECORD

static bool finish_direction(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    return rp_expect_direction(found, place, field, err);
}

#define VECTOR(key, field) NUMBERS(key, field, -RP_MAX_X, RP_MAX_X), .usual = NAN
#define RECORD struct rp_stated_ray
static const rp_member RAY[] = {
    {VECTOR("origin", origin), .required = "a list of 3 numbers"},
    {VECTOR("direction", direction), .required = "a list of 3 numbers", .finish = finish_direction},
    {0}};
#undef RECORD

#define RECORD rp_stated_hit
const rp_member rp_hit_members[] = {{ROW("target", TEXT, target)},
                                    {ROW("part", TEXT, part)},
                                    {VECTOR("point", point)},
                                    {VECTOR("direction", direction), .finish = finish_direction},
                                    {ROW("ray", STRUCT, ray), .within = RAY},
                                    {ROW("weapon", TEXT, weapon)},
                                    {.within = rp_weapon_members}};
#undef RECORD

static bool add_axes(const char *letters, unsigned *axes)
{
    for (const char *at = letters; at && *at; at++) {
        int axis = tolower((unsigned char)*at) - 'x';
        if (axis < 0 || axis > 2)
            return false;
        *axes |= 1U << axis;
    }
    return letters != NULL;
}

/* Either "xz" or ["x", "z"]. */
static bool read_axes(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    *(unsigned *)field = 0;
    bool ok = rp_value_is(found, RP_VALUE_LIST) || add_axes(rp_value_text(found), field);
    for (size_t i = 0; ok && i < rp_list_count(found); i++)
        ok = add_axes(rp_value_text(rp_list_at(found, i)), field);
    return ok || rp_fail_field(err, place, found, "axes, such as \"y\" or \"xz\"");
}

static const char *const UP_AXES[] = {"y", "z", NULL};

/* The members that a body gives to all of its parts, and a part to itself. */
/* clang-format off */
#define SOLID(part) \
    {NUMBER("hp", part hp, 0, RP_MAX_HP), .usual = RP_USUAL_HP}, \
    {NUMBER("break_impulse", part break_impulse, 0, 1e18), .usual = INFINITY}, \
    {NUMBER("scale", part mesh.scale, 1e-6, 1e6), .usual = 1}, \
    {CHOICE("up", part mesh.has_z_up, UP_AXES)}, \
    {ROW("simulate", FLAG, part motion.simulate), .usual = true}, \
    {NUMBER("linear_damping", part motion.linear_damping, 0, 1e6)}, \
    {NUMBER("angular_damping", part motion.angular_damping, 0, 1e6)}, \
    {ROW("lock_move", NOTHING, part motion.lock_move), .finish = read_axes}, \
    {ROW("lock_turn", NOTHING, part motion.lock_turn), .finish = read_axes}, \
    {NUMBER("mass", mass_kg, RP_MIN_MASS_KG, RP_MAX_MASS_KG), .usual = NAN}
/* clang-format on */

#define RECORD rp_part_form
static const rp_member PART[] = {{ROW("name", TEXT, name), .required = "a string"},
                                 {ROW("parent", TEXT, parent)},
                                 {ROW("vital", FLAG, vital)},
                                 {NUMBERS("size", size, 1e-6, RP_MAX_BODY_UNITS)},
                                 {NUMBERS("at", at, -RP_MAX_BODY_UNITS, RP_MAX_BODY_UNITS)},
                                 {ROW("mesh", TEXT, mesh.path)},
                                 SOLID(),
                                 {0}};
#undef RECORD

#define RECORD rp_body_form
static const rp_member BODY[] = {{ROW("model", TEXT, model.path)},
                                 {ITEMS("parts", LIST, parts, PART), .max = RP_MAX_PARTS},
                                 SOLID(usual.),
                                 {0}};
#undef RECORD

/* The parts are read again, over what the body gives them. */
static bool finish_body(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    rp_body_form *body = field;
    const rp_value *parts = rp_field(found, "parts");
    body->model = (rp_shape_file){body->model.path, body->usual.mesh.scale, body->usual.mesh.has_z_up};
    body->usual.mass_kg = NAN;
    for (size_t i = 0; i < body->parts.count; i++) {
        rp_part_form *part = &body->parts.items[i];
        *part = body->usual;
        part->has_size = rp_field(rp_list_at(parts, i), "size");
        part->says_vital = rp_field(rp_list_at(parts, i), "vital");
        if (!rp_table_read(PART, part, rp_list_at(parts, i), NULL, RP_ALL_CASES, err))
            return false;
    }
    return body->parts.count || body->model.path ||
           rp_fail_field(err, RP_IN_KEY(place, "parts"), parts, "one part or more, or else a \"model\"");
}

/* ---- Events and their types */

static bool read_sound(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    *(rp_own_sound *)field = (rp_own_sound){rp_value_text(found), rp_value_is(found, RP_VALUE_FALSE)};
    return rp_value_text(found) || rp_value_is(found, RP_VALUE_FALSE) ||
           rp_fail_field(err, place, found, "the path of an audio file, or false");
}

static bool check_allow(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    (void)field;
    bool ok = rp_value_is(found, RP_VALUE_LIST);
    for (size_t i = 0; ok && i < rp_list_count(found); i++)
        ok = rp_value_text(rp_list_at(found, i));
    return ok || rp_fail_field(err, place, found, "a list of checks, such as [\"off-grid\"]");
}

#define RECORD rp_traits
const rp_member rp_trait_members[] = {
    {CHOICE("color", color, rp_color_names), .only = RP_MEMBER_COLOR},
    {ROW("low", FLAG, low), .only = RP_MEMBER_LOW, LAX},
    {NUMBER("velocity", velocity, -RP_MAX_SPEED, RP_MAX_SPEED), .only = RP_MEMBER_VELOCITY, LAX},
    {NUMBER("height", height, -RP_MAX_HEIGHT, RP_MAX_HEIGHT), .usual = NAN, .only = RP_MEMBER_HEIGHT, LAX},
    {ROW("high", FLAG, high), .only = RP_MEMBER_HIGH, LAX},
    {ROW("by", TEXT, by), .only = RP_MEMBER_BY, LAX},
    {ROW("body", TEXT, body), .only = RP_MEMBER_BODY, LAX},
    {NUMBER("lead", lead_beats, 0, 64), .usual = 1, .only = RP_CASE_EMBODIED, LAX},
    {NUMBER("heading", heading_degrees, -360, 360), .only = RP_CASE_EMBODIED, LAX},
    {ROW("target", TEXT, target), LENIENT},
    {ROW("part", TEXT, part), .only = RP_MEMBER_BY, LAX},
    {ROW("label", TEXT, label), LENIENT},
    {ROW("effect", TEXT, effect), LENIENT},
    {ROW("sound", NOTHING, sound), .finish = read_sound, LAX},
    {.name = "allow", .finish = check_allow},
    {.name = "length"},
    {.name = "lock", LAX},
    {.name = "props", LAX},
    {.within = rp_hit_members}};
#undef RECORD

#define RECORD rp_type
static const rp_member TYPE[] = {{ROW("extends", TEXT, extends), LENIENT},
                                 {CHOICE("anchor", anchor, rp_anchor_names), .usual = -1, LAX},
                                 {NUMBER("length", length_beats, 0, RP_MAX_BEAT), .usual = NAN},
                                 {.within = rp_trait_members}};
#undef RECORD

static bool expect_name(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    return **(const char **)field || rp_fail_field(err, place, found, "a name");
}

#define RECORD rp_point
static const rp_member POINT[] = {COORDINATES(beat, time_s, x), {0}};
#undef RECORD

static const rp_member MIDI[] = {
    {.name = "pitch"}, {.name = "velocity"}, {.name = "channel"}, {.name = "duration"}, {0}};

#define RECORD rp_stated_event
const rp_member rp_event_members[] = {
    {ROW("id", TEXT, id), .finish = expect_name},
    {ROW("type", TEXT, type), .finish = expect_name, .required = "a type, such as \"block\""},
    {CHOICE("anchor", anchor, rp_anchor_names), .usual = -1},
    COORDINATES(at.beat, at.time_s, at.x),
    {ROW("end", STRUCT, end), .within = POINT, .finish = rp_expect_place},
    {.name = "auto", LAX},
    {.name = "midi", .within = MIDI, LAX},
    {.within = rp_trait_members}};
#undef RECORD

const rp_member rp_aside_members[] = {
    {.name = RP_ASIDE_JOINT, .storage = RP_AS_NUMBER, .min = -INFINITY, .max = INFINITY, LAX},
    {.name = RP_ASIDE_REPEATS, LAX},
    {.within = rp_event_members}};

/* ---- What tools compute */

#define MOMENT(key, field) SECONDS(key, field), .required = "seconds", LAX
#define SPAN(key, field) NUMBER(key, field, 0, RP_MAX_TIME_S), .decimals = 3, .is_optional = true, LAX

#define RECORD rp_tempo_candidate
static const rp_member CANDIDATE[] = {
    {NUMBER("bpm", bpm, RP_MIN_BPM, RP_MAX_BPM), .decimals = 3, .required = "a number", LAX},
    {SHARE("score", score)},
    {0}};
#undef RECORD

#define RECORD rp_passage
static const rp_member PASSAGE[] = {
    {MOMENT("start", start_s), FINE}, {MOMENT("end", end_s), FINE}, {SHARE("confidence", confidence)}, {0}};
#undef RECORD

#define RECORD rp_section
static const rp_member SECTION[] = {{MOMENT("start", start_s), FINE},
                                    {MOMENT("end", end_s), FINE},
                                    {SHARE("energy", energy), .usual = 0.5},
                                    {ROW("label", CHARS, label), LAX},
                                    {0}};
#undef RECORD

static const char *const BANDS[] = {"low", "middle", "high", NULL};

#define RECORD rp_onset
static const rp_member ONSET[] = {
    {MOMENT("time", time_s), .decimals = 4},
    {SHARE("strength", strength), .usual = 1},
    {CHOICE("band", band, BANDS), .usual = RP_BAND_MIDDLE, LAX},
    {SPAN("sustain", sustain_s)},
    {SHARE("salience", salience), .is_optional = true, LENIENT},
    {INTEGER("pitch", pitch, 0, RP_MAX_PITCH), .is_optional = true, LAX, LENIENT},
    {SPAN("length", length_s), LENIENT},
    {SPAN("bass", bass_s), LENIENT},
    {0}};
#undef RECORD

#define RECORD rp_stem_note
const rp_member rp_stem_members[] = {
    {CHOICE("role", role, rp_role_names), .required = "a role, such as \"lead\""},
    {SECONDS("time", time_s), .decimals = 4, .usual = INFINITY},
    {NUMBER("beat", beat, -RP_MAX_BEAT, RP_MAX_BEAT), FINE, .usual = NAN},
    {SHARE("strength", strength), .usual = 1},
    {INTEGER("pitch", pitch, 0, RP_MAX_PITCH), .is_optional = true},
    {SPAN("length", length_s)},
    {ROW("label", OWN_TEXT, label)},
    {EXTRAS}};
#undef RECORD

#define RECORD rp_analysis
#define HEARD(field, table) ITEMS(#field, LIST, field, table), .max = RP_MAX_ONSETS, LAX
const rp_member rp_analysis_members[] = {{SHARE("confidence", confidence)},
                                         {HEARD(candidates, CANDIDATE)},
                                         {TEMPO_MAP, LENIENT},
                                         {HEARD(passages, PASSAGE)},
                                         {HEARD(sections, SECTION)},
                                         {HEARD(onsets, ONSET)},
                                         {ROW("fingerprint", OWN_TEXT, fingerprint), LAX},
                                         {0}};
#undef RECORD

#define RECORD rp_baked_break
static const rp_member BREAK[] = {{SECONDS("time", time_s), .usual = NAN, LAX}, {0}};
#undef RECORD

#define RECORD rp_baked_flight
static const rp_member FLIGHT[] = {
    {ROW("rests", FLAG, rests), LAX}, {ITEMS("frames", LIST, frames, NULL), LAX}, {0}};
#undef RECORD

#define RECORD rp_baked_fight
static const rp_member FRACTURE[] = {{ROW("digest", TEXT, digest), LAX},
                                     {NUMBER("fps", fps, RP_FRACTURE_MIN_FPS, RP_FRACTURE_MAX_FPS), LAX},
                                     {ITEMS("breaks", LIST, breaks, BREAK), LAX},
                                     {ITEMS("debris", LIST, debris, FLIGHT), LAX},
                                     {0}};
#undef RECORD

static bool finish_fracture(void *field, const rp_value *found, const rp_where *place, rp_error *err)
{
    (void)found, (void)place, (void)err;
    rp_baked_fight *baked = field;
    baked->digest = baked->digest ? baked->digest : "";
    return true;
}

/* ---- The top level */

#define RECORD rp_credits
static const rp_member ABOUT[] = {
    {ROW("title", TEXT, title), LENIENT},   {ROW("artist", TEXT, artist), LENIENT},
    {ROW("author", TEXT, author), LENIENT}, {ROW("chart", TEXT, chart), LENIENT},
    {.name = "display_bpm", LAX},           {0}};
#undef RECORD

#define RECORD rp_level
const rp_member rp_level_members[] = {
    {.name = "format"},
    {.name = "version"},
    {ROW("audio", STRUCT, audio), .within = rp_audio_members, .finish = finish_audio},
    {TEMPO_MAP},
    {ROW("runner", STRUCT, runner), .within = RUNNER},
    {ITEMS("types", NAMED, types, TYPE), .finish = rp_types_finish},
    {ROW("rules", STRUCT, rules), .within = RULES, .finish = finish_rules},
    {ITEMS("bodies", NAMED, bodies, BODY), .max = RP_MAX_BODIES, .each = finish_body},
    {ITEMS("weapons", NAMED, weapons, rp_weapon_members)},
    {NUMBER("units_per_metre", units_per_metre, 1e-6, 1e9), .usual = 100, LAX},
    {ROW("about", STRUCT, about), .within = ABOUT, LENIENT},
    {.name = "allow", LAX},
    {.name = "events", .within = rp_event_members},
    {.name = RP_ASIDE_MEMBER, .within = rp_aside_members, LAX},
    {ROW("analysis", STRUCT, analysis), .within = rp_analysis_members, .finish = rp_analysis_finish},
    {ITEMS(RP_STEMS_MEMBER, LIST, stems, rp_stem_members), .finish = rp_stems_finish, LAX, LENIENT},
    {.name = "recipe", LAX},
    {.name = "waveform", LAX},
    {ROW(RP_FRACTURE_MEMBER, STRUCT, fracture), .within = FRACTURE, .finish = finish_fracture,
     .is_partial = true, LAX},
    {.name = "props", LAX},
    {0}};
