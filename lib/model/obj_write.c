/* obj_write.c - Wavefront OBJ. The triangles of an object share their vertices, so it is closed as written.
 */
#include "base/escape.h"
#include "base/number.h"
#include "model/scene.h"

#include <string.h>

enum { SIGNIFICANT_DIGITS = 10, ATTRIBUTE_SCALE = 10000000, LONGEST_LINE = 192 };

typedef struct writer {
    const rp_scene *scene;
    rp_text text;
    uint64_t scale;              /* for points */
    size_t points, normals, uvs; /* written for earlier objects */
    uint32_t material;           /* the one in force */
} writer;

/* Enough decimals to tell apart any two points that a cut leaves. */
static uint64_t choose_scale(const rp_scene *scene)
{
    rp_box bounds = RP_BOX_EMPTY;
    for (size_t i = 0; i < scene->count; i++)
        bounds = rp_box_union(bounds, rp_mesh_bounds(scene->objects[i].mesh));
    return (uint64_t)pow(10, rp_clamp(SIGNIFICANT_DIGITS - 1 - floor(log10(rp_box_diagonal(bounds))), 0, 18));
}

/* Numbers are nearly all of the file, and are quickest to spell backwards, two digits at a time. 0 has none.
 */
static char *put_before(char *start, uint64_t number, char lead)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233"
                                "343536373839404142434445464748495051525354555657585960616263646566"
                                "676869707172737475767778798081828384858687888990919293949596979899";
    for (; number >= 10; number /= 100) {
        start -= 2;
        memcpy(start, pairs + 2 * (number % 100), 2);
    }
    if (number > 0)
        *--start = (char)('0' + number);
    *--start = lead;
    return start;
}

/* Each is rounded to a whole number of parts, of which `scale`, a power of ten, make one. */
static void add_numbers(rp_text *text, const char *statement, const double *values, size_t count,
                        uint64_t scale)
{
    char line[LONGEST_LINE], *start = line + sizeof line;
    *--start = '\n';
    while (count-- > 0) {
        double size = fabs(values[count]);
        uint64_t whole = (uint64_t)size, parts = (uint64_t)((size - (double)whole) * (double)scale + 0.5);
        whole += parts == scale;
        parts = parts == scale ? 0 : parts;
        if (parts > 0) {
            start = put_before(start, scale + parts, ' ') + 1;
            *start = '.'; /* over the 1 that kept the leading zeros */
        }
        if (whole == 0)
            *--start = '0';
        bool is_negative = values[count] < 0 && whole + parts > 0;
        start = put_before(start, whole, is_negative ? '-' : ' ');
        if (is_negative)
            *--start = ' ';
    }
    rp_text_add(text, statement);
    rp_text_add_bytes(text, start, (size_t)(line + sizeof line - start));
}

/* A name stays on its line: even a backslash at its end would join the next one. */
static void add_named(rp_text *text, const char *statement, const char *name)
{
    rp_text_add(text, statement);
    rp_escape_terminal(text, name);
    if (!text->failed && text->bytes[text->length - 1] == '\\')
        text->bytes[text->length - 1] = '_';
    rp_text_add_char(text, '\n');
}

static void use_material(writer *w, uint32_t material)
{
    const rp_model *look = w->scene->look;
    if (material == RP_MESH_INSIDE)
        add_named(&w->text, "usemtl ", RP_INSIDE_MATERIAL);
    else if (!look || material >= look->material_count)
        add_named(&w->text, "usemtl ", "outside");
    else if (*look->materials[material].name)
        add_named(&w->text, "usemtl ", look->materials[material].name);
    else
        rp_text_printf(&w->text, "usemtl material_%u\n", material);
    w->material = material;
}

static void add_face(writer *w, const rp_triangle *triangle)
{
    char line[LONGEST_LINE], *start = line + sizeof line;
    bool has_normals = triangle->normal[0] != RP_MESH_NONE, has_uvs = triangle->uv[0] != RP_MESH_NONE;
    *--start = '\n';
    for (int corner = 2; corner >= 0; corner--) {
        if (has_normals)
            start = put_before(start, w->normals + triangle->normal[corner] + 1, '/');
        if (has_normals || has_uvs)
            start = put_before(start, has_uvs ? w->uvs + triangle->uv[corner] + 1 : 0, '/');
        start = put_before(start, w->points + triangle->point[corner] + 1, ' ');
    }
    *--start = 'f';
    rp_text_add_bytes(&w->text, start, (size_t)(line + sizeof line - start));
}

static void add_object(writer *w, const rp_scene_object *object)
{
    const rp_mesh *mesh = object->mesh;
    add_named(&w->text, "o ", object->name);
    if (object->mass) {
        rp_text_add(&w->text, "# {");
        rp_mass_write(&w->text, object->mass);
        rp_text_add(&w->text, "}\n");
    }
    for (size_t i = 0; i < mesh->point_count; i++) {
        rp_vec3 p = mesh->points[i];
        add_numbers(&w->text, "v", (double[]){p.x, p.y, p.z}, 3, w->scale);
    }
    for (size_t i = 0; i < mesh->uv_count; i++)
        add_numbers(&w->text, "vt", (double[]){mesh->uvs[i].x, mesh->uvs[i].y}, 2, ATTRIBUTE_SCALE);
    for (size_t i = 0; i < mesh->normal_count; i++) {
        rp_vec3 n = mesh->normals[i];
        add_numbers(&w->text, "vn", (double[]){n.x, n.y, n.z}, 3, ATTRIBUTE_SCALE);
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (i == 0 || mesh->triangles[i].material != w->material)
            use_material(w, mesh->triangles[i].material);
        add_face(w, &mesh->triangles[i]);
    }
    w->points += mesh->point_count;
    w->normals += mesh->normal_count;
    w->uvs += mesh->uv_count;
}

bool rp_scene_write_obj(const rp_scene *scene, FILE *stream, rp_error *err)
{
    writer w = {.scene = scene, .scale = choose_scale(scene)};
    if (scene->look && scene->look->material_file)
        add_named(&w.text, "mtllib ", scene->look->material_file);
    for (size_t i = 0; i < scene->count && !w.text.failed; i++) {
        add_object(&w, &scene->objects[i]);
        if (!w.text.failed && (w.text.length >= 1 << 16 || i + 1 == scene->count)) {
            fwrite(w.text.bytes, 1, w.text.length, stream);
            rp_text_truncate(&w.text, 0);
        }
    }
    bool ok = rp_text_ok(&w.text, err);
    rp_text_clear(&w.text);
    return ok;
}
