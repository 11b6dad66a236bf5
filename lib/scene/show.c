#include "scene/show.h"

#include <string.h>

/* One walk over a show measures it, writes it or reads it. */
typedef struct archive {
    rp_show *show;
    const unsigned char *in;
    unsigned char *out;
    size_t size;
    bool ok;
} archive;

/* Numbers of `width` bytes, stored least significant byte first. */
static void pass(archive *a, void *numbers, size_t size, size_t width)
{
    const uint16_t one = 1;
    size_t flip = *(const unsigned char *)&one ? 0 : width - 1;
    unsigned char *bytes = numbers;
    for (size_t i = 0; a->in && i < size; i++)
        bytes[i ^ flip] = a->in[a->size + i];
    for (size_t i = 0; a->out && i < size; i++)
        a->out[a->size + i] = bytes[i ^ flip];
    a->size += size;
}

static void *pass_list(archive *a, void *items, size_t *count, size_t item_size)
{
    uint32_t stated = (uint32_t)*count;
    pass(a, &stated, sizeof stated, sizeof stated);
    if (!a->in)
        return items;
    items = a->ok ? rp_course_alloc(&a->show->arena, stated, item_size) : NULL;
    a->ok = items != NULL;
    *count = a->ok ? stated : 0;
    return items;
}

#define NUMBER(a, number) pass(a, &(number), sizeof(number), sizeof(number))
/* A struct that holds only 32-bit numbers. */
#define WORDS(a, words) pass(a, &(words), sizeof(words), 4)
#define LIST(a, list) ((list).items = pass_list(a, (list).items, &(list).count, sizeof *(list).items))
#define FLAT_LIST(a, list, width) \
    (LIST(a, list), pass(a, (list).items, (list).count * sizeof *(list).items, width))
#define LIST_OF(a, list, pass_item)               \
    do {                                          \
        LIST(a, list);                            \
        for (size_t i = 0; i < (list).count; i++) \
            pass_item(a, &(list).items[i]);       \
    } while (0)

static void pass_section(archive *a, rp_show_section *section)
{
    NUMBER(a, section->start_s);
    FLAT_LIST(a, section->label, 1);
}

static void pass_vertex(archive *a, rp_show_vertex *vertex)
{
    WORDS(a, vertex->at);
    NUMBER(a, vertex->u);
    NUMBER(a, vertex->v);
    pass(a, vertex->normal, sizeof vertex->normal, 1);
    pass(a, vertex->weights, sizeof vertex->weights, 1);
    pass(a, vertex->joints, sizeof vertex->joints, 2);
}

static void pass_part(archive *a, rp_show_part *part)
{
    NUMBER(a, part->hp);
    NUMBER(a, part->joint);
    WORDS(a, part->center);
    LIST_OF(a, part->vertices, pass_vertex);
    FLAT_LIST(a, part->triangles, 4);
}

static void pass_texture(archive *a, rp_texture *texture)
{
    NUMBER(a, texture->width);
    NUMBER(a, texture->height);
    FLAT_LIST(a, texture->bytes, 1);
}

static void pass_body(archive *a, rp_show_body *body)
{
    FLAT_LIST(a, body->name, 1);
    NUMBER(a, body->reach);
    LIST_OF(a, body->parts, pass_part);
    LIST_OF(a, body->textures, pass_texture);
    FLAT_LIST(a, body->rig.joints, 4);
    for (int loop = 0; loop < RP_LOOP_COUNT; loop++)
        FLAT_LIST(a, body->rig.loops[loop].placings, 4);
}

static void pass_boss(archive *a, rp_show_boss *boss)
{
    NUMBER(a, boss->piece);
    NUMBER(a, boss->body);
    NUMBER(a, boss->lead_beats);
    NUMBER(a, boss->heading_degrees);
    NUMBER(a, boss->first_beat);
    pass(a, boss->loop_beats, sizeof boss->loop_beats, sizeof *boss->loop_beats);
    FLAT_LIST(a, boss->falls, 4);
}

static void pass_strike(archive *a, rp_show_strike *strike)
{
    NUMBER(a, strike->time_s);
    NUMBER(a, strike->hp);
    NUMBER(a, strike->piece);
    NUMBER(a, strike->boss);
    NUMBER(a, strike->part);
    NUMBER(a, strike->blast);
    WORDS(a, strike->point);
}

static void pass_fall(archive *a, rp_show_fall *fall)
{
    NUMBER(a, fall->strike);
    NUMBER(a, fall->joint);
    WORDS(a, fall->pivot);
    NUMBER(a, fall->flight.fps);
    FLAT_LIST(a, fall->flight.poses, 4);
}

static void pass_show(archive *a, rp_show *show)
{
    FLAT_LIST(a, show->title, 1);
    FLAT_LIST(a, show->artist, 1);
    LIST_OF(a, show->sections, pass_section);
    LIST_OF(a, show->bodies, pass_body);
    LIST_OF(a, show->bosses, pass_boss);
    LIST_OF(a, show->strikes, pass_strike);
    LIST_OF(a, show->falls, pass_fall);
    FLAT_LIST(a, show->attacks, 4);
}

size_t rp_show_write(rp_show *show, unsigned char *bytes)
{
    archive a = {show, .out = bytes};
    pass_show(&a, show);
    return a.size;
}

bool rp_show_read(rp_show *show, const unsigned char *bytes)
{
    archive a = {show, .in = bytes, .ok = true};
    pass_show(&a, show);
    return a.ok;
}

void rp_show_clear(rp_show *show)
{
    rp_course_clear(&show->arena);
    memset(show, 0, sizeof *show);
}
