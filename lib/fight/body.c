#include "fight/body.h"

#include "base/memory.h"
#include "fight/shapes.h"

#include <string.h>

#define USUAL_MASS_KG 50
#define FLESH_KG_M3 1000

typedef struct builder {
    rp_body *body;
    const rp_body_form *form;
    rp_body_cache *cache;
    const rp_where *in;
    const rp_part_form *forms[RP_MAX_PARTS]; /* for each part, its entry in `parts` or NULL */
} builder;

static const rp_part_form *form_of(const builder *b, size_t part)
{
    return b->forms[part] ? b->forms[part] : &b->form->usual;
}

static bool has_shape(const rp_part_form *form)
{
    return form->has_size || form->mesh.path;
}

/* An entry either makes a part, or describes one that the model made. */
static bool add_entry(builder *b, const rp_part_form *form, const rp_where *place, rp_error *err)
{
    rp_body *body = b->body;
    const size_t *known = rp_index_find(&body->names, form->name);
    size_t index = known ? *known : body->parts.count;
    if (known && index >= RP_MAX_PARTS)
        return rp_fail(err, "\"%s\" is a node with no mesh: name a part instead", form->name) ||
               rp_fail_in_field(err, place);
    if (known && b->forms[index] && strcmp(b->forms[index]->name, form->name) != 0)
        return rp_fail(err, "\"%s\" and \"%s\" are the same limb: keep one", b->forms[index]->name,
                       form->name) ||
               rp_fail_in_field(err, place);
    if (known && b->forms[index])
        return rp_fail(err, "there is a part called \"%s\" already: rename one", form->name) ||
               rp_fail_in_field(err, place);
    if (!known && !has_shape(form))
        return b->form->model.path
                   ? rp_fail_name(err, RP_IN_KEY(place, "name"), form->name, "model's nodes", &body->names)
                   : rp_fail_field(err, RP_IN_KEY(place, "size"), NULL, "3 numbers, or else a \"mesh\"");
    if (!known && !rp_body_add_part(body, form->name, err))
        return rp_fail_in_field(err, b->in);
    b->forms[index] = form;
    return !b->cache->has_shapes || !has_shape(form) ||
           rp_shape_from_form(&body->parts.items[index], b->cache, form, err) ||
           rp_fail_in_field(err, RP_IN_KEY(place, "mesh"));
}

static bool add_entries(builder *b, rp_error *err)
{
    const rp_where *in_parts = RP_IN_KEY(b->in, "parts");
    for (size_t i = 0; i < b->form->parts.count; i++)
        if (!add_entry(b, &b->form->parts.items[i], RP_IN_INDEX(in_parts, i), err))
            return false;
    for (size_t i = 0; i < b->body->parts.count; i++) {
        const rp_part_form *form = form_of(b, i);
        rp_part *part = &b->body->parts.items[i];
        part->hp = form->hp;
        part->break_impulse = form->break_impulse;
        part->vital = form->vital;
        part->motion = form->motion;
        if (form->parent &&
            !rp_body_find(b->body, form->parent,
                          RP_IN_KEY(RP_IN_INDEX(in_parts, (size_t)(form - b->form->parts.items)), "parent"),
                          &part->parent, NULL, err))
            return false;
    }
    return true;
}

static bool measure_depths(rp_body *body, rp_error *err)
{
    rp_part *parts = body->parts.items;
    for (size_t i = 0; i < body->parts.count; i++) {
        for (size_t above = parts[i].parent; above != RP_NO_PART; above = parts[above].parent) {
            if (above == i)
                return rp_fail(err, "\"%s\" hangs from itself: change a \"parent\"", parts[i].name);
            if (++parts[i].depth > body->parts.count)
                break; /* it hangs from a circle, whose own parts will be named */
        }
    }
    for (size_t i = 0; i < body->parts.count; i++)
        if (parts[i].depth > RP_MAX_PART_DEPTH)
            return rp_fail(err, "\"%s\" hangs from a chain of more than %d parts, which is the limit",
                           parts[i].name, RP_MAX_PART_DEPTH);
    return true;
}

static bool finish_shapes(rp_body *body, const rp_body_cache *cache, rp_error *err)
{
    for (rp_part *part = body->parts.items; part < body->parts.items + body->parts.count; part++) {
        if (!rp_shape_finish(part, cache, err))
            return rp_fail_in(err, "part \"%s\"", part->name);
        body->bounds = rp_box_union(body->bounds, part->bounds);
    }
    return true;
}

/* Parts with no mass of their own share what is left of the body's, by volume. */
static bool weigh(builder *b, rp_error *err)
{
    rp_part *parts = b->body->parts.items;
    double left_kg = b->form->mass_kg, shared_volume = 0;
    for (size_t i = 0; i < b->body->parts.count; i++) {
        if (isnan(form_of(b, i)->mass_kg))
            shared_volume += parts[i].mass.volume;
        else
            left_kg -= form_of(b, i)->mass_kg;
    }
    if (shared_volume > 0 && left_kg < RP_MIN_MASS_KG)
        return rp_fail(err, "its mass of %g kg leaves nothing for the parts that state none: raise it",
                       b->form->mass_kg);
    for (size_t i = 0; i < b->body->parts.count; i++) {
        double mass_kg = form_of(b, i)->mass_kg;
        if (isnan(mass_kg) && isnan(left_kg) && parts[i].skin)
            mass_kg = FLESH_KG_M3 * parts[i].mass.volume / pow(b->cache->level->units_per_metre, 3);
        else if (isnan(mass_kg))
            mass_kg = isnan(left_kg) ? USUAL_MASS_KG : left_kg * parts[i].mass.volume / shared_volume;
        parts[i].mass = rp_mass_weighing(parts[i].mass, fmax(mass_kg, RP_MIN_MASS_KG));
    }
    return true;
}

/* A model cannot say what is vital. Unless the level does, that is the trunk, or the largest part that
 * hangs from none. */
static void choose_vital(builder *b)
{
    rp_part *largest = NULL;
    if (b->body->has_limbs) {
        b->body->parts.items[0].vital |= !form_of(b, 0)->says_vital;
        return;
    }
    for (size_t i = 0; i < b->body->parts.count; i++) {
        rp_part *part = &b->body->parts.items[i];
        if (form_of(b, i)->says_vital)
            return;
        if (part->depth == 0 && (!largest || part->mass.volume > largest->mass.volume))
            largest = part;
    }
    if (largest && b->form->model.path)
        largest->vital = true;
}

static bool build(builder *b, rp_error *err)
{
    const rp_shape_file *model = &b->form->model;
    if (model->path && !b->cache->has_shapes)
        return true;
    if (model->path && !rp_shape_from_model(b->body, b->cache, model, err))
        return rp_fail_in_field(err, RP_IN_KEY(b->in, "model"));
    if (!add_entries(b, err))
        return false;
    if (!measure_depths(b->body, err) ||
        (b->cache->has_shapes && !(finish_shapes(b->body, b->cache, err) && weigh(b, err))))
        return rp_fail_in_field(err, b->in);
    choose_vital(b);
    return true;
}

static void clear_body(rp_body *body)
{
    for (size_t i = 0; i < body->parts.count; i++) {
        free(body->parts.items[i].name);
        free(body->parts.items[i].skin);
        rp_bvh_clear(&body->parts.items[i].bvh);
        rp_mesh_clear(&body->parts.items[i].mesh);
    }
    for (size_t i = 0; i < body->sockets.count; i++)
        free(body->sockets.items[i].name);
    if (body->model)
        rp_model_clear(body->model);
    free(body->model);
    free(body->parts.items);
    free(body->sockets.items);
    rp_index_clear(&body->names);
    *body = (rp_body){0};
}

bool rp_body_cache_open(rp_body_cache *cache, const rp_level *level, bool has_shapes, rp_error *err)
{
    *cache = (rp_body_cache){.level = level, .has_shapes = has_shapes};
    cache->bodies = rp_alloc(level->bodies.count, sizeof *cache->bodies, err);
    return cache->bodies;
}

void rp_body_cache_clear(rp_body_cache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        clear_body(&cache->bodies[i]);
    free(cache->bodies);
    *cache = (rp_body_cache){0};
}

const rp_body *rp_body_cache_body(rp_body_cache *cache, const char *name, const rp_where *place,
                                  rp_error *err)
{
    for (size_t i = 0; i < cache->count; i++)
        if (strcmp(cache->bodies[i].name, name) == 0)
            return &cache->bodies[i];
    if (!rp_body_require(cache->level, name, place, err))
        return NULL;
    builder b = {.body = &cache->bodies[cache->count],
                 .form = rp_body_form_find(cache->level, name),
                 .cache = cache,
                 .in = RP_IN_KEY(RP_IN_KEY(NULL, "bodies"), name)};
    *b.body = (rp_body){.name = b.form->name, .bounds = RP_BOX_EMPTY};
    if (build(&b, err))
        return &cache->bodies[cache->count++];
    clear_body(b.body);
    return NULL;
}

bool rp_body_cache_load_all(rp_body_cache *cache, rp_error *err)
{
    for (size_t i = 0; i < cache->level->bodies.count; i++)
        if (!rp_body_cache_body(cache, cache->level->bodies.items[i].name, NULL, err))
            return false;
    return true;
}

bool rp_body_find(const rp_body *body, const char *name, const rp_where *place, size_t *part,
                  const rp_socket **socket, rp_error *err)
{
    const size_t *known = rp_index_find(&body->names, name);
    if (!known)
        return rp_fail_name(err, place, name, "body's parts", &body->names);
    const rp_socket *found = *known >= RP_MAX_PARTS ? &body->sockets.items[*known - RP_MAX_PARTS] : NULL;
    *part = found ? found->part : *known;
    if (socket)
        *socket = found;
    return true;
}

bool rp_body_hangs_from(const rp_body *body, size_t part, size_t above)
{
    while (part != above && part != RP_NO_PART)
        part = body->parts.items[part].parent;
    return part == above;
}
