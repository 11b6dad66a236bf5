/* obj_write.c - Wavefront OBJ. The triangles of an object share their vertices, so it is closed as written.
 */
#include "base/escape.h"
#include "base/memory.h"
#include "base/number.h"
#include "model/scene.h"

#include <string.h>

enum { SIGNIFICANT_DIGITS = 10, ATTRIBUTE_SCALE = 10000000, COLOR_SCALE = 10000, LONGEST_LINE = 192 };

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
void rp_obj_add_name(rp_text *text, const char *name)
{
    rp_escape_terminal(text, name);
    if (!text->failed && text->bytes[text->length - 1] == '\\')
        text->bytes[text->length - 1] = '_';
}

static void add_named(rp_text *text, const char *statement, const char *name, const char *ending)
{
    rp_text_add(text, statement);
    rp_obj_add_name(text, name);
    rp_text_add(text, ending);
}

void rp_obj_add_material_name(rp_text *text, const rp_scene *scene, uint32_t material)
{
    const char *name = rp_material_of(scene->look, NULL, material)->name;
    if (*name)
        rp_obj_add_name(text, name);
    else
        rp_text_printf(text, "material_%u", material);
}

static void use_material(writer *w, uint32_t material)
{
    rp_text_add(&w->text, "usemtl ");
    rp_obj_add_material_name(&w->text, w->scene, material);
    rp_text_add_char(&w->text, '\n');
    w->material = material;
}

/* OBJ has one colour for a point, so it gets that of any corner which is not white. *colors stays NULL if
 * none is. */
static bool find_colors(float (**colors)[3], const rp_mesh *mesh, rp_error *err)
{
    for (size_t corner = 0; mesh->paint_count > 0 && corner < 3 * mesh->triangle_count; corner++) {
        const rp_triangle *triangle = &mesh->triangles[corner / 3];
        rp_paint paint = rp_mesh_paint(mesh, triangle->uv[corner % 3]);
        if (paint.color[0] + paint.color[1] + paint.color[2] == 3)
            continue;
        if (!*colors && !(*colors = rp_alloc(mesh->point_count, sizeof **colors, err)))
            return false;
        for (int i = 0; i < 3; i++) /* counted from white */
            (*colors)[triangle->point[corner % 3]][i] = rp_srgb_from_linear(paint.color[i]) - 1;
    }
    return true;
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

static bool add_object(writer *w, const rp_scene_object *object, rp_error *err)
{
    const rp_mesh *mesh = object->mesh;
    float(*colors)[3] = NULL;
    if (!find_colors(&colors, mesh, err))
        return false;
    add_named(&w->text, "o ", object->name, "\n");
    if (object->mass) {
        rp_text_add(&w->text, "# {");
        rp_mass_write(&w->text, object->mass);
        rp_text_add(&w->text, "}\n");
    }
    for (size_t i = 0; i < mesh->point_count; i++) {
        rp_vec3 p = mesh->points[i];
        add_numbers(&w->text, "v", (double[]){p.x, p.y, p.z}, 3, w->scale);
        if (colors && !w->text.failed) {
            w->text.length--;
            add_numbers(&w->text, "", (double[]){1 + colors[i][0], 1 + colors[i][1], 1 + colors[i][2]}, 3,
                        COLOR_SCALE);
        }
    }
    free(colors);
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
    return true;
}

bool rp_scene_write_obj(const rp_scene *scene, const char *mtllib, const char *obj_name, FILE *stream,
                        rp_error *err)
{
    writer w = {.scene = scene, .scale = choose_scale(scene)};
    if (mtllib)
        add_named(&w.text, "mtllib ", mtllib, "\n");
    if (obj_name)
        add_named(&w.text, "mtllib ", obj_name, ".mtl\n");
    bool ok = true;
    for (size_t i = 0; ok && i < scene->count && !w.text.failed; i++) {
        ok = add_object(&w, &scene->objects[i], err);
        if (!w.text.failed && (w.text.length >= 1 << 16 || i + 1 == scene->count)) {
            fwrite(w.text.bytes, 1, w.text.length, stream);
            rp_text_truncate(&w.text, 0);
        }
    }
    ok = ok && rp_text_ok(&w.text, err);
    rp_text_clear(&w.text);
    return ok;
}
