/* glb.c - a level as one glTF scene, with a run that misses nothing as its animation. */
#include "base/escape.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "document/document.h"
#include "engines/export.h"
#include "engines/glb_level.h"
#include "level/mark.h"
#include "model/scene.h"
#include "scene/rig.h"
#include "scene/view.h"

#include <string.h>

#define SLATE 0x465266ffu

/* Across the level, in game units. */
#define GROUND_DEPTH 300
#define EVENT_DEPTH 80
#define PATH_DEPTH 6

static const rp_rect RUNNER = {-16, 16, 0, 80}, PROJECTILE = {-10, 10, -10, 10};

enum { FLIGHT_STEPS = 32 };
enum { GROUND_LOOK = (RP_KIND_UNKNOWN + 1) * RP_COLOR_COUNT, RUNNER_LOOK, PATH_LOOK, LOOK_COUNT };

static const char *const CARRIED_MEMBERS[] = {"types", "rules", "bodies", "weapons", "props"};
static const char *const NOT_INHERITED[] = {"id", "type", "anchor",  "beat", "time",
                                            "x",  "end",  "extends", NULL};

typedef struct writer {
    rp_glb_level *shared;
    const rp_level *level;
    rp_material materials[LOOK_COUNT]; /* for each kind in each colour, and then the rest */
    char names[GROUND_LOOK][32];
    rp_model look;
    rp_index meshes;     /* by look and size */
    rp_text extras;      /* of the next node */
    uint32_t *strike_of; /* for each piece: 1 + its strike, or 0 */
} writer;

static void set_look(writer *w, size_t look, const char *name, rp_ink ink, double opacity)
{
    w->materials[look] = (rp_material){(char *)name, {0, 0, 0, opacity}, 0, 0.8, .image = RP_MESH_NONE};
    for (int i = 0; i < 3; i++)
        w->materials[look].color[i] = rp_linear_from_srgb((ink >> (24 - 8 * i) & 255) / 255.0);
}

/* By what it asks of the player, as in the game. */
static rp_ink ink_of(rp_kind kind, rp_color color)
{
    if (rp_kind_has_color(kind))
        return rp_color_fill(color);
    if (!rp_kind_is_note(kind))
        return RP_INK_VIOLET;
    if (rp_kinds[kind].control == RP_CONTROL_SLIDE)
        return RP_INK_AQUA;
    return rp_kind_takes_action(kind) || rp_kind_has(kind, RP_MEMBER_BY) ? RP_INK_AMBER : RP_INK_GOLD;
}

/* One sees through what the runner goes along or passes by. */
static void make_looks(writer *w)
{
    for (size_t i = 0; i < GROUND_LOOK; i++) {
        rp_kind kind = i / RP_COLOR_COUNT;
        rp_color color = i % RP_COLOR_COUNT;
        snprintf(w->names[i], sizeof w->names[i], rp_kind_has_color(kind) ? "%s-%s" : "%s",
                 rp_kinds[kind].name, rp_color_names[color]);
        set_look(w, i, w->names[i], ink_of(kind, color),
                 rp_kind_is_note(kind) && rp_kinds[kind].layout != RP_LAYOUT_ALONG ? 1 : 0.5);
    }
    set_look(w, GROUND_LOOK, "ground", SLATE, 1);
    set_look(w, RUNNER_LOOK, "runner", RP_INK_WHITE, 1);
    set_look(w, PATH_LOOK, "path", RP_INK_DIM, 1);
    w->materials[PATH_LOOK].double_sided = true;
    w->look = (rp_model){.materials = w->materials, .material_count = LOOK_COUNT};
}

static uint32_t add_mesh(writer *w, rp_mesh *mesh, uint32_t look)
{
    for (size_t i = 0; i < mesh->triangle_count; i++)
        mesh->triangles[i].material = look;
    return rp_glb_add_mesh(w->shared->glb, &(rp_glb_mesh){mesh, .map = w->shared->to_gltf, .look = &w->look});
}

static bool give_box(writer *w, rp_glb_node *node, rp_rect box, double depth, uint32_t look)
{
    char key[256];
    snprintf(key, sizeof key, "%u %.7g %.7g %.7g %.7g %g", look, box.left, box.right, box.bottom, box.top,
             depth);
    const size_t *known = rp_index_find(&w->meshes, key);
    if (known) {
        node->mesh = (uint32_t)*known;
        return true;
    }
    rp_mesh mesh = {0};
    rp_error *err = w->shared->err;
    bool ok =
        rp_mesh_add_box(&mesh, (rp_box){{box.left, -depth / 2, box.bottom}, {box.right, depth / 2, box.top}},
                        err) &&
        rp_index_put(&w->meshes, key, node->mesh = add_mesh(w, &mesh, look), err);
    rp_mesh_clear(&mesh);
    return ok;
}

static rp_glb_node node_at(const writer *w, const char *name, uint32_t parent, double x, double z)
{
    rp_glb_node node = RP_GLB_NODE(name);
    node.parent = parent;
    node.place.translation = rp_affine_apply(w->shared->to_gltf, (rp_vec3){x, 0, z});
    return node;
}

/* With the extras that have been gathered. */
static uint32_t add_node(writer *w, rp_glb_node node)
{
    node.extras = w->extras.length > 0 && !w->extras.failed ? w->extras.bytes : NULL;
    uint32_t index = rp_glb_add_node(w->shared->glb, &node);
    rp_text_truncate(&w->extras, 0);
    return index;
}

static rp_text *open_extra(writer *w, const char *key)
{
    rp_text_add(&w->extras, w->extras.length > 0 ? ", " : "");
    rp_escape_json(&w->extras, key);
    rp_text_add(&w->extras, ": ");
    return &w->extras;
}

static void add_number(writer *w, const char *key, double value)
{
    rp_text_add_decimal(open_extra(w, key), value, RP_TIME_DECIMALS);
}

static uint32_t add_root(writer *w)
{
    rp_escape_json(open_extra(w, "title"), rp_title(w->level));
    rp_escape_json(open_extra(w, "audio"), rp_audio_path(w->level));
    add_number(w, "duration", w->shared->course.end_s);
    add_number(w, "units_per_metre", w->level->units_per_metre);
    for (size_t i = 0; i < RP_COUNT(CARRIED_MEMBERS); i++)
        if (rp_level_member(w->level, CARRIED_MEMBERS[i]))
            rp_value_write(open_extra(w, CARRIED_MEMBERS[i]), rp_level_member(w->level, CARRIED_MEMBERS[i]));
    return add_node(w, RP_GLB_NODE("Level"));
}

static bool add_ground(writer *w, uint32_t root)
{
    const rp_stage *stage = &w->shared->stage;
    uint32_t group = add_node(w, node_at(w, "Ground", root, 0, 0));
    for (size_t i = 0; i < stage->ground.count; i++) {
        rp_rect slab = stage->ground.items[i];
        char name[32];
        snprintf(name, sizeof name, "Ground_%zu", i + 1);
        rp_glb_node node = node_at(w, name, group, slab.left, slab.top);
        if (!give_box(w, &node, (rp_rect){0, slab.right - slab.left, slab.bottom - slab.top, 0}, GROUND_DEPTH,
                      GROUND_LOOK))
            return false;
        add_node(w, node);
    }
    return true;
}

/* What the event says, then what it has from its types, and then what follows from it. */
static bool describe_event(writer *w, const rp_piece *piece, rp_rect box, double depth)
{
    const rp_event *event = piece->event;
    rp_event_write(&w->extras, event);
    if (!rp_text_ok(&w->extras, w->shared->err))
        return false;
    memmove(w->extras.bytes, w->extras.bytes + 1, w->extras.length - 1); /* over the braces */
    rp_text_truncate(&w->extras, w->extras.length - 2);
    for (const rp_type *type = rp_type_find(w->level, event->type); type; type = type->parent)
        RP_EACH_MEMBER (member, type->members)
            if (member == rp_event_member(w->level, event, member->key) &&
                !rp_names_contain(NOT_INHERITED, member->key))
                rp_value_write(open_extra(w, member->key), member);
    if (!rp_event_member(w->level, event, "kind"))
        rp_escape_json(open_extra(w, "kind"), rp_kinds[piece->kind].name);
    if (!rp_event_member(w->level, event, "box")) {
        rp_text_add(open_extra(w, "box"), "{\"min\": ");
        rp_vec3_write(&w->extras,
                      rp_affine_apply(w->shared->to_gltf, (rp_vec3){box.left, depth / 2, box.bottom}));
        rp_text_add(&w->extras, ", \"max\": ");
        rp_vec3_write(&w->extras,
                      rp_affine_apply(w->shared->to_gltf, (rp_vec3){box.right, -depth / 2, box.top}));
        rp_text_add_char(&w->extras, '}');
    }
    return true;
}

static const rp_show_strike *strike_by(const writer *w, size_t piece)
{
    return w->strike_of[piece] ? &w->shared->show.strikes.items[w->strike_of[piece] - 1] : NULL;
}

static bool add_projectile(writer *w, size_t index, uint32_t group, const char *name, rp_rect target,
                           uint32_t look)
{
    rp_glb_level *s = w->shared;
    const rp_piece *piece = &s->course.pieces.items[index];
    const rp_show_strike *strike = strike_by(w, index);
    rp_vec3 from = {piece->x, 0, piece->z + RP_CHEST_HEIGHT};
    rp_vec3 to = {(target.left + target.right) / 2, 0, (target.bottom + target.top) / 2};
    if (strike) {
        rp_xy feet = rp_boss_feet(&s->show.bosses.items[strike->boss], &s->course, strike->time_s);
        to = (rp_vec3){feet.x + strike->point.x, strike->point.y, feet.y + strike->point.z};
    }
    char own_name[64];
    snprintf(own_name, sizeof own_name, "Projectile_%s", name);
    rp_glb_node node = node_at(w, own_name, group, from.x, from.z);
    if (!give_box(w, &node, PROJECTILE, PROJECTILE.right - PROJECTILE.left, look))
        return false;
    uint32_t number = add_node(w, node);
    return rp_glb_key_place(s, piece->time_s, from) && rp_glb_key_place(s, piece->end_s, to) &&
           rp_glb_end_curve(s, number, RP_TRANSLATION, RP_LINEAR) &&
           rp_glb_show_between(s, number, piece->time_s, piece->end_s);
}

/* What is struck or collected goes, and an attack is there from when it is announced, if it ever is. */
static bool animate_event(writer *w, const rp_piece *piece, uint32_t node)
{
    rp_glb_level *s = w->shared;
    if (rp_kind_has(piece->kind, RP_MEMBER_VELOCITY) && piece->velocity != 0 &&
        !(rp_glb_key_place(s, 0, (rp_vec3){rp_piece_x_at(&s->course, piece, 0), 0, piece->z}) &&
          rp_glb_key_place(s, piece->time_s, (rp_vec3){piece->x, 0, piece->z}) &&
          rp_glb_end_curve(s, node, RP_TRANSLATION, RP_LINEAR)))
        return false;
    if (piece->by)
        return rp_glb_show_between(s, node, piece->is_spare ? INFINITY : rp_us_to_s(piece->announce_us),
                                   INFINITY);
    return !(rp_kind_takes_action(piece->kind) || rp_kind_is(piece->kind, RP_JUDGING_COLLECT)) ||
           rp_glb_show_between(s, node, -INFINITY, fmax(piece->time_s, piece->end_s));
}

/* A pit has no box to see, nor has a boss with a body, or a shot at one. */
static bool add_event(writer *w, size_t index, uint32_t group, uint32_t root)
{
    const rp_course *course = &w->shared->course;
    const rp_piece *piece = &course->pieces.items[index];
    const rp_kind_row *row = &rp_kinds[piece->kind];
    const char *name = w->shared->stage.bodies[piece->order].name;
    bool is_thrown = rp_kind_is(piece->kind, RP_JUDGING_THROW);
    bool is_seen =
        row->layout != RP_LAYOUT_PIT && !(is_thrown && strike_by(w, index)) &&
        !(rp_kind_has(piece->kind, RP_MEMBER_BODY) && rp_event_traits(w->level, piece->event).body);
    uint32_t look = piece->kind * RP_COLOR_COUNT + (rp_kind_has_color(piece->kind) ? piece->color : 0);
    rp_rect box = rp_piece_box(course, piece);
    rp_rect own = {box.left - piece->x, box.right - piece->x, box.bottom - piece->z, box.top - piece->z};
    double depth = rp_kind_is(piece->kind, RP_JUDGING_COLLECT) ? row->width : EVENT_DEPTH;
    rp_glb_node node = node_at(w, name, group, piece->x, piece->z);
    if ((is_seen && !give_box(w, &node, own, depth, look)) || !describe_event(w, piece, own, depth))
        return false;
    uint32_t number = add_node(w, node);
    return (!is_seen || animate_event(w, piece, number)) &&
           (!is_thrown || add_projectile(w, index, root, name, box, look));
}

static bool add_events(writer *w, uint32_t root)
{
    const rp_glb_level *s = w->shared;
    w->strike_of = rp_alloc(s->course.pieces.count, sizeof *w->strike_of, s->err);
    for (uint32_t i = 0; w->strike_of && i < s->show.strikes.count; i++)
        w->strike_of[s->show.strikes.items[i].piece] = i + 1;
    uint32_t group = add_node(w, node_at(w, "Events", root, 0, 0));
    bool ok = w->strike_of;
    for (size_t i = 0; ok && i < s->course.pieces.count; i++)
        ok = rp_event_is_lock(s->course.pieces.items[i].event) || add_event(w, i, group, root);
    return ok;
}

typedef struct times {
    double *items;
    size_t count, capacity;
} times;

/* Between these the runner goes in a straight line, or as good as. */
static bool list_turns(times *list, const rp_course *course, rp_error *err)
{
    bool ok = RP_APPEND(list, 0, err) && RP_APPEND(list, course->end_s, err);
    for (size_t i = 0; ok && i < course->speeds.count; i++)
        ok = RP_APPEND(list, fmin(rp_speed_map_change(&course->speeds, i).time_s, course->end_s), err);
    for (const rp_piece *piece = course->pieces.items;
         ok && piece < course->pieces.items + course->pieces.count; piece++) {
        if (!rp_kind_flies(piece->kind))
            continue;
        bool bounces = rp_kind_is(piece->kind, RP_JUDGING_BOUNCE);
        double landing_s = rp_kind_is_leap(piece->kind) ? rp_us_to_s(piece->landing_us) : piece->end_s;
        for (int step = 0; ok && step <= FLIGHT_STEPS; step++)
            ok = RP_APPEND(list, piece->time_s + (landing_s - piece->time_s) * step / FLIGHT_STEPS, err);
        for (int step = 1; ok && bounces && step <= 4; step++)
            ok =
                RP_APPEND(list, piece->time_s + (rp_us_to_s(piece->open_us) - piece->time_s) * step / 4, err);
    }
    rp_sort(list->items, list->count, sizeof *list->items, rp_compare_doubles);
    return ok;
}

static bool extend_ribbon(rp_mesh *ribbon, rp_vec3 at, rp_error *err)
{
    uint32_t next = (uint32_t)ribbon->point_count;
    return rp_mesh_add_point(ribbon, (rp_vec3){at.x, -PATH_DEPTH / 2.0, at.z + 1}, err) &&
           rp_mesh_add_point(ribbon, (rp_vec3){at.x, PATH_DEPTH / 2.0, at.z + 1}, err) &&
           (next == 0 ||
            (rp_mesh_add_triangle(ribbon, rp_triangle_plain(next - 2, next, next + 1), err) &&
             rp_mesh_add_triangle(ribbon, rp_triangle_plain(next - 2, next + 1, next - 1), err)));
}

static bool add_ducking(rp_glb_level *s, uint32_t runner)
{
    bool ok = rp_glb_key_scale(s, 0, (rp_vec3){1, 1, 1});
    const rp_piece *end = s->course.pieces.items + s->course.pieces.count, *last = NULL;
    for (const rp_piece *piece = s->course.pieces.items; ok && piece < end; piece++) {
        if (!rp_kind_is(piece->kind, RP_JUDGING_DUCK) || piece->is_spare)
            continue;
        ok =
            (!last || last->end_s >= piece->time_s || rp_glb_key_scale(s, last->end_s, (rp_vec3){1, 1, 1})) &&
            rp_glb_key_scale(s, piece->time_s,
                             (rp_vec3){1, 1, 0.9 * rp_kinds[piece->kind].lift / RUNNER.top});
        last = piece;
    }
    return ok && (!last || rp_glb_key_scale(s, last->end_s, (rp_vec3){1, 1, 1})) &&
           rp_glb_end_curve(s, runner, RP_SCALE, RP_STEP);
}

static bool add_runner(writer *w, uint32_t root)
{
    rp_glb_level *s = w->shared;
    const rp_course *course = &s->course;
    rp_glb_node runner = node_at(w, "Runner", root, rp_course_x(course, 0), rp_course_path_z(course, 0));
    rp_glb_node path = node_at(w, "Path", root, 0, 0);
    times turns = {0};
    rp_mesh ribbon = {0};
    bool ok = give_box(w, &runner, RUNNER, RUNNER.right - RUNNER.left, RUNNER_LOOK) &&
              list_turns(&turns, course, s->err);
    for (size_t i = 0; ok && i < turns.count; i++) {
        rp_vec3 at = {rp_course_x(course, turns.items[i]), 0, rp_course_path_z(course, turns.items[i])};
        bool is_new = i == 0 || turns.items[i] > turns.items[i - 1];
        ok = rp_glb_key_place(s, turns.items[i], at) && (!is_new || extend_ribbon(&ribbon, at, s->err));
    }
    if (ok) {
        uint32_t node = add_node(w, runner);
        path.mesh = ribbon.triangle_count > 0 ? add_mesh(w, &ribbon, PATH_LOOK) : RP_MESH_NONE;
        add_node(w, path);
        ok = rp_glb_end_curve(s, node, RP_TRANSLATION, RP_LINEAR) && add_ducking(s, node);
    }
    free(turns.items);
    rp_mesh_clear(&ribbon);
    return ok;
}

static bool write_bytes(rp_glb *glb, rp_text *out, rp_error *err)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return rp_fail_memory(err);
    bool ok = rp_glb_write(glb, stream, err), is_whole = !ferror(stream);
    is_whole &= fclose(stream) == 0 && bytes;
    if (ok && is_whole)
        rp_text_add_bytes(out, bytes, size);
    free(bytes);
    return ok && (is_whole || rp_fail_memory(err));
}

bool rp_level_glb_write(rp_export *export, rp_error *err)
{
    const rp_level *level = export->level;
    rp_glb_level s = {rp_glb_new(err),
                      .to_gltf = rp_affine_upright(RP_UP_Z, RP_UP_Y, 1 / level->units_per_metre), .err = err};
    writer w = {&s, level, .strike_of = NULL};
    make_looks(&w);
    bool lacks_debris = false;
    bool ok = s.glb && rp_stage_build(&s.stage, level, err) && rp_fight_course(&s.course, level, true, err) &&
              rp_fight_plan(&s.fight, level, err) &&
              rp_show_stage_fight(&s.show, &s.course, &s.fight, &lacks_debris, err);
    uint32_t root = ok ? add_root(&w) : 0;
    ok = ok && add_ground(&w, root) && add_events(&w, root) && add_runner(&w, root) &&
         rp_text_ok(&w.extras, err) && rp_glb_add_fight(&s, root);
    if (ok)
        rp_glb_end_clip(s.glb, "run");
    ok = ok && write_bytes(s.glb, &export->bytes, err);
    if (lacks_debris)
        rp_remarks_add(&export->remarks, RP_LACKS_DEBRIS);
    free(w.strike_of);
    rp_text_clear(&w.extras);
    rp_index_clear(&w.meshes);
    free(s.curve.items);
    rp_glb_free(s.glb);
    rp_show_clear(&s.show);
    rp_fight_clear(&s.fight);
    rp_course_clear(&s.course);
    rp_stage_clear(&s.stage);
    return ok;
}
