/* godot_course.c - the runtime lays the course out here, so that GDScript need only play it. */
#include "base/escape.h"
#include "base/memory.h"
#include "base/number.h"
#include "engines/godot.h"
#include "runtime/private.h"
#include "solve/proof.h"

#include <inttypes.h>
#include <nettle/base64.h>
#include <string.h>

static const double RUN_IN_S = 10; /* of ground, before the start and after the end */

static void add_base64(rp_text *text, const rp_text *bytes)
{
    enum { BLOCK = 3 * 256 };
    char letters[BASE64_ENCODE_RAW_LENGTH(BLOCK)];
    for (size_t done = 0; done < bytes->length; done += BLOCK) {
        const size_t count = bytes->length - done < BLOCK ? bytes->length - done : BLOCK;
        base64_encode_raw(letters, count, (const uint8_t *)bytes->bytes + done);
        rp_text_add_bytes(text, letters, BASE64_ENCODE_RAW_LENGTH(count));
    }
}

/* Every member and item is followed by a comma, which this takes off the last. */
static void close_with(rp_text *json, const char *closing)
{
    if (json->length && json->bytes[json->length - 1] == ',')
        rp_text_truncate(json, json->length - 1);
    rp_text_add(json, closing);
}

static void add_text(rp_text *json, const char *key, const char *value)
{
    if (!value)
        return;
    rp_escape_json(json, key);
    rp_text_add_char(json, ':');
    rp_escape_json(json, value);
    rp_text_add_char(json, ',');
}

static void add_number(rp_text *json, const char *key, double value)
{
    rp_escape_json(json, key);
    rp_text_printf(json, ":%s,", rp_shortest(value).text);
}

static void add_integer(rp_text *json, const char *key, int64_t value)
{
    rp_text_printf(json, "\"%s\":%" PRId64 ",", key, value);
}

static void add_flag(rp_text *json, const char *key, bool value)
{
    if (value)
        rp_text_printf(json, "\"%s\":true,", key);
}

static void add_properties(rp_text *json, rp_properties properties)
{
    rp_text_add(json, "\"properties\":{");
    for (size_t i = 0; i < properties.count; i++) {
        add_text(json, properties.items[i].name, properties.items[i].text);
        if (!properties.items[i].text && isfinite(properties.items[i].number))
            add_number(json, properties.items[i].name, properties.items[i].number);
    }
    close_with(json, "},");
}

static void add_piece(rp_text *json, const rp_course *course, size_t index, int sound)
{
    const rp_piece *piece = &course->pieces.items[index];
    const rp_kind_row *row = &rp_kinds[piece->kind];
    const rp_rect box = rp_piece_box(course, piece);
    rp_text_add_char(json, '{');
    add_integer(json, "index", (int64_t)index);
    add_text(json, "id", piece->id);
    add_text(json, "type", piece->type);
    add_text(json, "kind", row->name);
    add_text(json, "label", piece->label);
    add_text(json, "target", piece->target);
    add_text(json, "by", piece->by);
    add_properties(json, piece->properties);
    add_integer(json, "judging", row->judging);
    add_integer(json, "control", row->control);
    add_integer(json, "color", rp_kind_has_color(piece->kind) ? (int)piece->color : -1);
    add_integer(json, "sound", sound);
    add_flag(json, "low", piece->low);
    add_flag(json, "high", piece->high);
    add_flag(json, "is_aloft", piece->is_aloft);
    add_integer(json, "time_us", piece->time_us);
    add_integer(json, "open_us", piece->open_us);
    add_integer(json, "close_us", piece->close_us);
    add_integer(json, "until_us", piece->until_us);
    add_integer(json, "landing_us", piece->landing_us);
    add_integer(json, "reach_us", piece->reach_us);
    add_integer(json, "announce_us", piece->announce_us);
    rp_text_add(json, "\"stops\":[");
    for (size_t i = piece->first_stop; i != RP_NO_PIECE; i = rp_next_stop(course, piece, i + 1))
        rp_text_printf(json, "%zu,", i);
    close_with(json, "],");
    static const char *const keys[] = {"time_s", "end_s", "x",     "z",      "end_z", "velocity",
                                       "arc",    "left",  "right", "bottom", "top"};
    const double values[] = {piece->time_s, piece->end_s,    piece->x, piece->z,
                             piece->end_z,  piece->velocity, row->arc, box.left,
                             box.right,     box.bottom,      box.top};
    for (size_t i = 0; i < RP_COUNT(keys); i++)
        add_number(json, keys[i], rp_round(values[i], RP_TIME_DECIMALS));
    close_with(json, "},");
}

static void add_rules(rp_text *json, const rp_rules *rules)
{
    add_integer(json, "early_us", rp_us_from_s(rules->early_s));
    add_integer(json, "late_us", rp_us_from_s(rules->late_s));
    add_integer(json, "on_time_us", rp_us_from_s(rules->on_time_s));
    add_integer(json, "press_interval_us", rp_us_from_s(rules->press_interval_s));
    add_integer(json, "color_change_us", rp_us_from_s(rules->color_change_s));
    add_number(json, "lives", rules->lives);
    add_number(json, "jump_height", rules->jump_height);
}

static void add_row(rp_text *json, double first, double second, double third)
{
    rp_text_printf(json, "[%s,%s,%s],", rp_shortest(first).text, rp_shortest(second).text,
                   rp_shortest(third).text);
}

static void add_ground(rp_text *json, const rp_course *course)
{
    rp_text_add(json, "\"stretches\":[");
    for (size_t i = 0; i < course->stretches.count; i++) {
        const rp_stretch *stretch = &course->stretches.items[i];
        rp_text_printf(json, "[%" PRId64 ",%d,%" PRId64 "],", i ? stretch->start_us : 0,
                       (int)stretch->footing, stretch->piece == RP_NO_PIECE ? -1 : (int64_t)stretch->piece);
    }
    close_with(json, "],\"slabs\":[");
    for (rp_slab slab = {.to_s = course->start_s - RUN_IN_S};
         rp_course_next_slab(course, &slab, course->end_s + RUN_IN_S);)
        add_row(json, rp_course_x(course, slab.from_s), rp_course_x(course, slab.to_s), slab.z);
    close_with(json, "],\"legs\":[");
    const rp_speed_map *speeds = &course->speeds;
    const double first_s = (speeds->count ? rp_speed_map_change(speeds, 0).time_s : 1) - 1;
    add_row(json, first_s, rp_course_x(course, first_s), speeds->speed);
    for (size_t i = 0; i < speeds->count; i++) {
        const rp_speed_leg leg = rp_speed_map_change(speeds, i);
        add_row(json, leg.time_s, leg.x, leg.speed);
    }
    close_with(json, "],");
}

static void add_heading(rp_text *json, const rp_course *course, const rp_replay *solution)
{
    rp_text_add(json, "\"course\":{");
    add_text(json, "title", rp_property_text(course->properties, "title", ""));
    add_text(json, "fingerprint", course->fingerprint);
    add_properties(json, course->properties);
    add_integer(json, "start_us", rp_us_from_s(course->start_s));
    add_integer(json, "end_us", rp_us_from_s(course->end_s));
    add_integer(json, "coins", (int64_t)course->coins);
    add_rules(json, &course->rules);
    add_ground(json, course);
    rp_text_add(json, "\"milestones\":[");
    for (size_t i = 0; i < course->milestones.count; i++) {
        const rp_milestone *milestone = &course->milestones.items[i];
        rp_text_printf(json, "[%" PRId64 ",%zu,%d],", milestone->time_us, milestone->piece,
                       (int)milestone->phase);
    }
    close_with(json, "],\"solution\":[");
    for (size_t i = 0; solution && i < solution->count; i++)
        rp_text_printf(json, "[%" PRId64 ",%d],", rp_us_from_s(solution->items[i].time_s),
                       (int)solution->items[i].control);
    close_with(json, "]},");
}

static void add_lists(rp_text *json, const rp_course *course)
{
    static const char *const keys[] = {"leaps", "arcs", "rises", "checkpoints"};
    const rp_indices lists[] = {course->leaps, course->arcs, course->rises, course->checkpoints};
    rp_text_add(json, "\"lists\":{");
    for (size_t i = 0; i < RP_COUNT(keys); i++) {
        rp_text_printf(json, "\"%s\":[", keys[i]);
        for (size_t j = 0; j < lists[i].count; j++)
            rp_text_printf(json, "%zu,", lists[i].items[j]);
        close_with(json, "],");
    }
    close_with(json, "},");
}

static void add_bits(rp_text *bytes, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        for (size_t shift = 0; shift < 64; shift += 8)
            rp_text_add_char(bytes, (char)(bits >> shift));
    }
}

static void add_exact(rp_text *bytes, const rp_course *course)
{
    add_bits(bytes, (double[]){course->rules.jump_beats, course->rules.retry_beats, course->rules.pass_mark},
             3);
    for (size_t i = 0; i < course->tempo.count; i++) {
        const rp_tempo_segment *s = &course->tempo.items[i];
        add_bits(bytes, (double[]){s->beat, s->time_s, s->bpm, s->delay_s, s->stop_s, s->warp_end_beat}, 6);
    }
}

/* Godot packs a script into every export, but a data file only if it is told to. As base64, no text of the
 * level can be taken for code. */
bool rp_godot_add_course(rp_text *script, const rp_course *course, const int *sounds, rp_remarks *remarks,
                         rp_error *err)
{
    rp_proof proof;
    if (!rp_prove(&proof, course, course->start_s, err))
        return false;
    if (!proof.beatable)
        rp_remarks_add(remarks, "the level is unbeatable at %s %s; rp-validate says why",
                       course->pieces.items[proof.clash.piece].type,
                       course->pieces.items[proof.clash.piece].id);
    rp_text json = {0}, exact = {0};
    rp_text_add_char(&json, '{');
    add_heading(&json, course, proof.beatable ? &proof.solution : NULL);
    add_lists(&json, course);
    rp_text_add(&json, "\"pieces\":[");
    for (size_t i = 0; i < course->pieces.count; i++)
        add_piece(&json, course, i, sounds[i]);
    close_with(&json, "],\"exact\":\"");
    add_exact(&exact, course);
    add_base64(&json, &exact);
    rp_text_add(&json, "\"}");
    rp_text_add(script,
                "# A level from rp-export, which rptools/course.gd reads.\n\nconst DATA: String = \"");
    add_base64(script, &json);
    rp_text_add(script, "\"\n");
    bool ok = rp_text_ok(&json, err) && rp_text_ok(&exact, err);
    rp_text_clear(&json);
    rp_text_clear(&exact);
    rp_proof_clear(&proof);
    return ok;
}
