/* godot.c - a 2D scene for Godot 3 or 4. A game unit is a pixel, and Y points down. */
#include "base/escape.h"
#include "base/index.h"
#include "base/number.h"
#include "document/document.h"
#include "draw/palette.h"
#include "draw/symbols.h"
#include "engines/export.h"
#include "level/mark.h"
#include "level/stage.h"

#include <math.h>
#include <stdio.h>

enum { CURVE_POINTS = 16 };

/* What the events refer to. Godot reads JSON as its own dictionaries and arrays. */
static const char *const CARRIED_MEMBERS[] = {"types",           "rules",    "bodies", "weapons",
                                              "units_per_metre", "fracture", "props"};

typedef struct writer {
    const rp_level *level;
    rp_stage stage;
    bool is_4;
    rp_text *resources, nodes; /* a file defines its shapes before its nodes use them */
    rp_index shape_ids;        /* by size */
    const char *meta_separator;
} writer;

typedef struct spot {
    double x, z;
} spot;

static void write_pair(rp_text *text, double x, double z)
{
    rp_text_printf(text, "%s, %s", rp_decimal(x, RP_X_DECIMALS).text, rp_decimal(-z, RP_X_DECIMALS).text);
}

static void write_position(writer *w, spot at)
{
    rp_text_add(&w->nodes, "position = Vector2(");
    write_pair(&w->nodes, at.x, at.z);
    rp_text_add(&w->nodes, ")\n");
}

static const char *points_type(const writer *w)
{
    return w->is_4 ? "PackedVector2Array" : "PoolVector2Array";
}

/* Godot 4 has a property for each key, and Godot 3 one dictionary. The value comes next. */
static void open_meta(writer *w, const char *key)
{
    if (w->is_4)
        rp_text_printf(&w->nodes, "%smetadata/%s = ", w->meta_separator ? "\n" : "", key);
    else
        rp_text_printf(&w->nodes, "%s\"%s\": ", w->meta_separator ? w->meta_separator : "__meta__ = {\n",
                       key);
    w->meta_separator = ",\n";
}

static void close_meta(writer *w)
{
    rp_text_add(&w->nodes, w->is_4 ? "\n" : "\n}\n");
    w->meta_separator = NULL;
}

static void write_meta_text(writer *w, const char *key, const char *value)
{
    open_meta(w, key);
    rp_escape_json(&w->nodes, value);
}

/* With a point always, or scripts would get integers. */
static void write_meta_number(writer *w, const char *key, double value)
{
    open_meta(w, key);
    rp_text_printf(&w->nodes, "%.6f", value);
}

static bool shape_id(writer *w, rp_rect box, size_t *id, rp_error *err)
{
    double scale = w->is_4 ? 1 : 0.5;
    char size[2 * sizeof(rp_digits) + 2];
    snprintf(size, sizeof size, "%s, %s", rp_decimal((box.right - box.left) * scale, 4).text,
             rp_decimal((box.top - box.bottom) * scale, 4).text);
    const size_t *known = rp_index_find(&w->shape_ids, size);
    *id = known ? *known : w->shape_ids.count + 1;
    if (known)
        return true;
    rp_text_printf(w->resources,
                   w->is_4 ? "\n[sub_resource type=\"RectangleShape2D\" id=\"%zu\"]\nsize = Vector2(%s)\n"
                           : "\n[sub_resource type=\"RectangleShape2D\" id=%zu]\nextents = Vector2(%s)\n",
                   *id, size);
    return rp_index_put(&w->shape_ids, size, *id, err);
}

/* A collision shape and a polygon to see it by, as children of the node at `origin`. */
static bool write_box(writer *w, const char *group, const char *name, spot origin, rp_rect box, rp_fill paint,
                      rp_error *err)
{
    size_t id;
    if (!shape_id(w, box, &id, err))
        return false;
    rp_text *text = &w->nodes;
    rp_text_printf(text, "\n[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"%s/%s\"]\n", group, name);
    write_position(w, (spot){(box.left + box.right) / 2 - origin.x, (box.bottom + box.top) / 2 - origin.z});
    rp_text_printf(text, w->is_4 ? "shape = SubResource(\"%zu\")\n" : "shape = SubResource(%zu)\n", id);
    rp_text_printf(text, "\n[node name=\"Look\" type=\"Polygon2D\" parent=\"%s/%s\"]\n", group, name);
    rp_text_printf(text, "color = Color(%.3g, %.3g, %.3g, %.3g)\npolygon = %s(", (paint.rgb >> 16) / 255.0,
                   (paint.rgb >> 8 & 255) / 255.0, (paint.rgb & 255) / 255.0, paint.opacity, points_type(w));
    const spot corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    for (size_t i = 0; i < RP_COUNT(corners); i++) {
        write_pair(text, corners[i].x - origin.x, corners[i].z - origin.z);
        rp_text_add(text, i + 1 < RP_COUNT(corners) ? ", " : ")\n");
    }
    return true;
}

static void write_root(writer *w)
{
    const rp_level *level = w->level;
    const rp_runner *runner = &level->runner;
    rp_text_add(&w->nodes, "\n[node name=\"Level\" type=\"Node2D\"]\n");
    write_meta_text(w, "title", rp_title(level));
    write_meta_text(w, "audio", rp_audio_path(level));
    write_meta_number(w, "duration", w->stage.course.end_s);
    write_meta_number(w, "origin", runner->origin);
    write_meta_number(w, "speed", runner->speed);
    open_meta(w, "speed_changes");
    rp_text_add(&w->nodes, "[");
    for (size_t i = 0; i < runner->changes.count; i++) {
        const rp_speed_change *change = &runner->changes.items[i];
        rp_text_printf(&w->nodes, "%s{\"time\": %.6f, \"x\": %.3f, \"speed\": %.6f}", i ? ", " : "",
                       change->at.time_s, change->at.x, runner->speed * change->factor);
    }
    rp_text_add(&w->nodes, "]");
    for (size_t i = 0; i < RP_COUNT(CARRIED_MEMBERS); i++) {
        const rp_value *member = rp_level_member(level, CARRIED_MEMBERS[i]);
        if (member) {
            open_meta(w, CARRIED_MEMBERS[i]);
            rp_value_write(&w->nodes, member);
        }
    }
    close_meta(w);
}

static bool write_ground(writer *w, rp_error *err)
{
    rp_text_add(&w->nodes, "\n[node name=\"Ground\" type=\"Node2D\" parent=\".\"]\n");
    for (size_t i = 0; i < w->stage.ground.count; i++) {
        rp_rect slab = w->stage.ground.items[i];
        spot corner = {slab.left, slab.top};
        char name[32];
        snprintf(name, sizeof name, "Ground_%zu", i + 1);
        rp_text_printf(&w->nodes, "\n[node name=\"%s\" type=\"StaticBody2D\" parent=\"Ground\"]\n", name);
        write_position(w, corner);
        if (!write_box(w, "Ground", name, corner, slab, RP_SOLID(RP_RGB_RULE), err))
            return false;
    }
    return true;
}

/* The runner's way over a gap or from a pad, at even steps of time. */
static void write_flight(writer *w, const rp_piece *piece)
{
    open_meta(w, "flight");
    rp_text_printf(&w->nodes, "%s(", points_type(w));
    for (int i = 0; i <= CURVE_POINTS; i++) {
        double time_s = piece->time_s + (piece->end_s - piece->time_s) * i / CURVE_POINTS;
        write_pair(&w->nodes, rp_runner_x(&w->level->runner, time_s),
                   rp_course_path_z(&w->stage.course, time_s));
        rp_text_add(&w->nodes, i < CURVE_POINTS ? ", " : ")");
    }
}

/* A pit is not seen, and one sees through what the runner goes along or passes by. */
static double opacity_of(rp_kind kind)
{
    if (rp_kinds[kind].layout == RP_LAYOUT_PIT)
        return 0;
    return rp_kind_is_played(kind) && rp_kinds[kind].layout != RP_LAYOUT_ALONG ? 1 : 0.5;
}

static bool write_event(writer *w, const rp_stage_body *body, rp_error *err)
{
    const rp_piece *piece = body->piece;
    const rp_event *event = piece->event;
    rp_caption caption = rp_caption_of(w->level, event);
    const char *kind = rp_kind_names[caption.kind];
    spot origin = {piece->x, piece->z};
    rp_text_printf(&w->nodes, "\n[node name=\"%s\" type=\"Area2D\" parent=\"Events\" groups=[\"%s\"]]\n",
                   body->name, kind);
    write_position(w, origin);
    write_meta_text(w, "id", event->id);
    write_meta_text(w, "type", event->type);
    write_meta_text(w, "kind", kind);
    write_meta_text(w, "color", rp_caption_color_name(caption));
    write_meta_text(w, "label", caption.label);
    if (!isnan(event->at.beat))
        write_meta_number(w, "beat", event->at.beat);
    write_meta_number(w, "time", piece->time_s);
    write_meta_number(w, "end_time", piece->end_s);
    if (rp_kind_flies(piece->kind))
        write_flight(w, piece);
    open_meta(w, "event");
    rp_event_write(&w->nodes, event);
    close_meta(w);
    rp_fill paint = {rp_symbol_of_event(w->level, event)->rgb, opacity_of(piece->kind)};
    return write_box(w, "Events", body->name, origin, body->box, paint, err);
}

static bool write_scene(rp_export *export, bool is_4, rp_error *err)
{
    writer w = {.level = export->level, .is_4 = is_4, .resources = &export->bytes};
    rp_text_printf(&export->bytes, "[gd_scene format=%d]\n", w.is_4 ? 3 : 2);
    bool ok = rp_stage_build(&w.stage, w.level, err);
    write_root(&w);
    ok = ok && write_ground(&w, err);
    rp_text_add(&w.nodes, "\n[node name=\"Events\" type=\"Node2D\" parent=\".\"]\n");
    for (size_t i = 0; ok && i < w.stage.body_count; i++)
        ok = rp_event_is_lock(w.stage.bodies[i].piece->event) || write_event(&w, &w.stage.bodies[i], err);
    ok = ok && rp_text_ok(&w.nodes, err);
    rp_text_add(&export->bytes, rp_text_string(&w.nodes));
    rp_stage_clear(&w.stage);
    rp_text_clear(&w.nodes);
    rp_index_clear(&w.shape_ids);
    return ok;
}

bool rp_godot3_write(rp_export *export, rp_error *err)
{
    return write_scene(export, false, err);
}

bool rp_godot4_write(rp_export *export, rp_error *err)
{
    return write_scene(export, true, err);
}
