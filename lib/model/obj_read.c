/* obj_read.c - Wavefront OBJ. Statements that do not shape a polygon mesh are passed over. */
#include "base/memory.h"
#include "base/number.h"
#include "model/polygon.h"
#include "model/readers.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\v\f"

typedef struct corner {
    uint32_t point, uv, normal;
} corner;

typedef struct reader {
    rp_model *model;
    rp_mesh all; /* every vertex so far, and the faces of the object in hand */
    rp_reading *reading;
    rp_index materials;
    struct {
        float (*items)[3]; /* of the first points, up to the last that has one */
        size_t count, capacity;
    } colors;
    bool counts_to_255;
    rp_text line, name;
    char *rest;       /* of the line */
    bool has_objects; /* then groups do not name nodes */
    uint32_t material;
    struct {
        corner *items;
        size_t count, capacity;
    } face;
    rp_polygon polygon;
    rp_mesh_picker picker;
} reader;

/* NULL at the end of the line, or at a comment. */
static char *next_word(reader *r)
{
    char *word = r->rest + strspn(r->rest, BLANKS);
    r->rest = word + strcspn(word, BLANKS "#");
    bool found = r->rest != word, more = *r->rest && *r->rest != '#';
    *r->rest = '\0';
    r->rest += more;
    return found ? word : NULL;
}

/* Names may hold spaces. */
static const char *rest_of_line(reader *r)
{
    char *name = r->rest + strspn(r->rest, BLANKS);
    size_t length = strlen(name);
    while (length > 0 && strchr(BLANKS, name[length - 1]))
        name[--length] = '\0';
    return name;
}

static bool read_numbers(reader *r, int required, rp_vec3 *vector, rp_error *err)
{
    double values[3] = {0};
    for (int i = 0; i < 3; i++) {
        const char *word = next_word(r);
        if (!word && i < required)
            return rp_fail(err, "%d number%s, expected %d", i, i == 1 ? "" : "s", required);
        if (word && !rp_number_parse_decimal_comma(word, &values[i], err))
            return false;
        if (fabs(values[i]) > RP_MODEL_MAX_COORDINATE)
            return rp_fail(err, "%g, expected a number within %g of 0", values[i], RP_MODEL_MAX_COORDINATE);
    }
    *vector = rp_vec3_of(values);
    return true;
}

/* Three more numbers after a vertex are its colour. One is a weight, which is of no use here. */
static bool read_color(reader *r, rp_error *err)
{
    double color[3];
    for (int i = 0; i < 3; i++) {
        const char *word = next_word(r);
        rp_error no_number;
        if (!word || !rp_number_parse_decimal_comma(word, &color[i], &no_number))
            return true;
    }
    if (!RP_RESERVE(r->colors.items, r->colors.capacity, r->all.point_count, err))
        return false;
    for (; r->colors.count < r->all.point_count; r->colors.count++)
        for (int i = 0; i < 3; i++)
            r->colors.items[r->colors.count][i] = r->colors.count + 1 < r->all.point_count
                                                      ? UINT8_MAX
                                                      : (float)rp_clamp(color[i], 0, UINT8_MAX);
    r->counts_to_255 |= fmax(color[0], fmax(color[1], color[2])) >= 2;
    return true;
}

/* Reads one number of "1/2/3" and moves past its slash. Negative ones count back from the last item. */
static bool read_index(const char **text, size_t count, const char *what, uint32_t *index, rp_error *err)
{
    *index = RP_MESH_NONE;
    if (**text && **text != '/') {
        char *end;
        long long number = strtoll(*text, &end, 10), known = (long long)count;
        if (*end && *end != '/')
            return rp_fail(err, "\"%.40s\", expected a corner such as 4, 4/2, 4/2/7 or 4//7", *text);
        if (number == 0 || number > known || number < -known)
            return rp_fail(err, "the face uses %s %lld, but they count from 1 and %zu come before it", what,
                           number, count);
        *index = (uint32_t)(number > 0 ? number - 1 : known + number);
        *text = end;
    }
    *text += **text == '/';
    return true;
}

static bool read_corners(reader *r, rp_error *err)
{
    r->face.count = 0;
    for (const char *word; (word = next_word(r));) {
        corner c;
        if (*word == '/')
            return rp_fail(err, "\"%.40s\", expected a corner that starts with its vertex", word);
        if (r->face.count == RP_MODEL_MAX_CORNERS)
            return rp_fail(err, "a face with more than the limit of %d corners; triangulate it",
                           RP_MODEL_MAX_CORNERS);
        if (!read_index(&word, r->all.point_count, "vertex", &c.point, err) ||
            !read_index(&word, r->all.uv_count, "texture coordinate", &c.uv, err) ||
            !read_index(&word, r->all.normal_count, "normal", &c.normal, err) || !RP_APPEND(&r->face, c, err))
            return false;
    }
    return r->face.count >= 3 || rp_fail(err, "a face with %zu corners, expected 3 or more", r->face.count);
}

static bool add_triangle(reader *r, const uint32_t places[3], rp_error *err)
{
    corner a = r->face.items[places[0]], b = r->face.items[places[1]], c = r->face.items[places[2]];
    rp_triangle triangle = rp_triangle_plain(a.point, b.point, c.point);
    triangle.material = r->material;
    if (a.normal != RP_MESH_NONE && b.normal != RP_MESH_NONE && c.normal != RP_MESH_NONE)
        memcpy(triangle.normal, (uint32_t[]){a.normal, b.normal, c.normal}, sizeof triangle.normal);
    if (a.uv != RP_MESH_NONE && b.uv != RP_MESH_NONE && c.uv != RP_MESH_NONE)
        memcpy(triangle.uv, (uint32_t[]){a.uv, b.uv, c.uv}, sizeof triangle.uv);
    return rp_reading_count(r->reading, 1, 0, err) && rp_mesh_add_triangle(&r->all, triangle, err);
}

/* Each corner of the object in hand gets a texture coordinate of its own, to carry its point's colour. */
static bool paint_corners(reader *r, rp_error *err)
{
    rp_mesh *all = &r->all;
    for (size_t i = 0; i < 3 * all->triangle_count; i++) {
        rp_triangle *triangle = &all->triangles[i / 3];
        uint32_t point = triangle->point[i % 3], *uv = &triangle->uv[i % 3];
        rp_paint paint = RP_PAINT_PLAIN;
        for (int j = 0; point < r->colors.count && j < 3; j++)
            paint.color[j] = rp_linear_from_srgb(r->colors.items[point][j] / (r->counts_to_255 ? 255.0 : 1));
        if (!rp_mesh_add_uv(all, *uv == RP_MESH_NONE ? (rp_vec2){0, 0} : all->uvs[*uv], err))
            return false;
        *uv = (uint32_t)all->uv_count - 1;
        if (!rp_mesh_set_paint(all, *uv, paint, err))
            return false;
    }
    return true;
}

static bool read_face(reader *r, rp_error *err)
{
    if (!read_corners(r, err))
        return false;
    const rp_vec3 *points = r->all.points;
    const corner *corners = r->face.items;
    rp_vec3 first = points[corners[0].point], normal = {0};
    for (size_t i = 2; i < r->face.count; i++)
        normal = rp_vec3_add(normal, rp_vec3_cross(rp_vec3_sub(points[corners[i - 1].point], first),
                                                   rp_vec3_sub(points[corners[i].point], first)));
    rp_polygon_start(&r->polygon, normal);
    for (uint32_t i = 0; i < r->face.count; i++)
        if (!rp_polygon_add(&r->polygon, points[corners[i].point], i, err))
            return false;
    rp_polygon_close(&r->polygon);
    bool ok = rp_polygon_fill(&r->polygon, err);
    for (size_t i = 0; ok && i < r->polygon.triangle_count; i++)
        ok = add_triangle(r, r->polygon.triangles[i], err);
    return ok;
}

/* Gives the faces read so far a node, and starts another. */
static bool start_object(reader *r, const char *name, rp_error *err)
{
    if (r->all.triangle_count > 0) {
        size_t uv_count = r->all.uv_count;
        rp_node *node = rp_model_add_node(r->model, rp_text_string(&r->name), (uint32_t)r->model->node_count,
                                          RP_MESH_NONE, RP_AFFINE_IDENTITY, err);
        if (!node || (r->colors.count > 0 && !paint_corners(r, err)) ||
            !rp_mesh_pick(&node->mesh, &r->picker, &r->all, NULL, r->all.triangle_count, err))
            return false;
        r->all.uv_count = uv_count;
        r->all.paint_count = 0;
        r->all.triangle_count = 0;
    }
    rp_text_truncate(&r->name, 0);
    rp_text_add(&r->name, name);
    return rp_text_ok(&r->name, err);
}

static bool use_material(reader *r, const char *name, rp_error *err)
{
    const size_t *known = rp_index_find(&r->materials, name);
    r->material = (uint32_t)(known ? *known : r->model->material_count);
    return known || (rp_model_add_material(r->model, name, err) &&
                     rp_index_put(&r->materials, name, r->material, err));
}

char *rp_mtllib_next(char **names)
{
    char *name = *names, *ending = strcasestr(name, ".mtl ");
    *names = ending ? ending + strlen(".mtl ") : name + strlen(name);
    if (ending)
        (*names)[-1] = '\0';
    *names += strspn(*names, " ");
    return name;
}

/* Some writers say it again before each object. */
static bool add_material_file(reader *r, const char *name, rp_error *err)
{
    enum { LONGEST_LIST = 4096 };
    char *had = r->model->material_file;
    if (had && strstr(had, name))
        return true;
    if ((had ? strlen(had) : 0) + strlen(name) > LONGEST_LIST)
        return rp_fail(err, "names of MTL files of more than the limit of %d bytes in all", LONGEST_LIST);
    r->model->material_file = rp_format(err, "%s%s%s", had ? had : "", had ? " " : "", name);
    free(had);
    return r->model->material_file != NULL;
}

static bool read_statement(reader *r, rp_error *err)
{
    const char *word = next_word(r);
    rp_vec3 vector;
    if (!word)
        return true;
    if (strcasecmp(word, "v") == 0)
        return read_numbers(r, 3, &vector, err) && rp_reading_count(r->reading, 0, 1, err) &&
               rp_mesh_add_point(&r->all, vector, err) && read_color(r, err);
    if (strcasecmp(word, "vn") == 0)
        return read_numbers(r, 3, &vector, err) && rp_mesh_add_normal(&r->all, rp_vec3_unit(vector), err);
    if (strcasecmp(word, "vt") == 0)
        return read_numbers(r, 1, &vector, err) &&
               rp_mesh_add_uv(&r->all, (rp_vec2){vector.x, vector.y}, err);
    if (strcasecmp(word, "f") == 0)
        return read_face(r, err);
    bool is_object = strcasecmp(word, "o") == 0;
    r->has_objects |= is_object;
    if (is_object || (!r->has_objects && strcasecmp(word, "g") == 0))
        return start_object(r, rest_of_line(r), err);
    if (strcasecmp(word, "usemtl") == 0)
        return use_material(r, rest_of_line(r), err);
    if (strcasecmp(word, "mtllib") == 0)
        return add_material_file(r, rest_of_line(r), err);
    if (strcasecmp(word, "surf") == 0)
        return rp_fail(err, "a curved surface, expected polygons; export it as a mesh");
    return true;
}

/* Takes one line, with those that a backslash joins to it, and returns where the next starts. */
static const char *take_line(reader *r, const char *text, size_t *line_number)
{
    rp_text_truncate(&r->line, 0);
    for (bool goes_on = true; goes_on;) {
        size_t length = strcspn(text, "\r\n");
        goes_on = length > 0 && text[length - 1] == '\\' && !memchr(text, '#', length);
        rp_text_add_bytes(&r->line, text, length - goes_on);
        rp_text_add_char(&r->line, ' ');
        text += length;
        text += *text == '\r';
        text += *text == '\n';
        ++*line_number;
    }
    r->rest = r->line.bytes;
    return text;
}

bool rp_obj_parse(rp_reading *reading, const char *text, rp_error *err)
{
    reader r = {.model = reading->model, .reading = reading, .material = RP_MESH_NONE};
    bool ok = true;
    for (size_t line_number = 0; ok && *text;) {
        text = take_line(&r, text, &line_number);
        ok =
            (rp_text_ok(&r.line, err) && read_statement(&r, err)) || rp_fail_in(err, "line %zu", line_number);
    }
    ok = ok && start_object(&r, "", err) &&
         (!r.model->material_file || rp_mtl_read(reading, &r.materials, err));
    rp_index_clear(&r.materials);
    free(r.colors.items);
    rp_mesh_clear(&r.all);
    rp_text_clear(&r.line);
    rp_text_clear(&r.name);
    free(r.face.items);
    rp_polygon_clear(&r.polygon);
    rp_mesh_picker_clear(&r.picker);
    return ok;
}
