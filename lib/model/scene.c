/* scene.c - masses as JSON, and the reports of them. */
#include "model/scene.h"

#include "base/escape.h"

/* To 9 significant digits, much faster than printf. */
static void add_number(rp_text *text, const char *before, double value)
{
    int power = fabs(value) < 1e-300 ? 0 : (int)floor(log10(fabs(value)));
    rp_text_add(text, before);
    if (power >= -1 && power < 9) {
        rp_text_add_decimal(text, value, 8 - power);
    } else {
        rp_text_add_decimal(text, value / pow(10, power), 8);
        rp_text_add_char(text, 'e');
        rp_text_add_decimal(text, power, 0);
    }
}

void rp_vec3_write(rp_text *text, rp_vec3 vector)
{
    add_number(text, "[", vector.x);
    add_number(text, ", ", vector.y);
    add_number(text, ", ", vector.z);
    rp_text_add_char(text, ']');
}

void rp_mass_write(rp_text *text, const rp_mass *mass)
{
    add_number(text, "\"mass\": ", mass->mass);
    add_number(text, ", \"volume\": ", mass->volume);
    rp_text_add(text, ", \"centre\": ");
    rp_vec3_write(text, mass->centre);
    for (int row = 0; row < 3; row++) {
        rp_text_add(text, row == 0 ? ", \"inertia\": [" : ", ");
        rp_vec3_write(text, mass->inertia.row[row]);
    }
    rp_text_add_char(text, ']');
}

static rp_mass total_mass(const rp_scene *scene)
{
    rp_mass total = {0};
    for (size_t i = 0; i < scene->count; i++)
        total = rp_mass_join(total, *scene->objects[i].mass);
    return total;
}

bool rp_report_write(rp_text *text, FILE *stream, rp_error *err)
{
    bool ok = rp_text_ok(text, err);
    if (ok)
        fwrite(text->bytes, 1, text->length, stream);
    rp_text_clear(text);
    return ok;
}

static void add_row(rp_text *text, const char *name, size_t triangles, const rp_mass *m)
{
    enum { NAME_COLUMNS = 12 };
    size_t start = text->length;
    rp_escape_terminal(text, name);
    size_t used = text->length - start;
    rp_text_repeat(text, " ", used < NAME_COLUMNS ? NAME_COLUMNS - used : 0);
    rp_text_printf(text, " %9zu %10.4g %10.4g %10.4g %10.4g %10.4g %10.4g %10.4g %10.4g\n", triangles,
                   m->mass, m->volume, m->centre.x, m->centre.y, m->centre.z, m->inertia.row[0].x,
                   m->inertia.row[1].y, m->inertia.row[2].z);
}

bool rp_scene_report_text(const rp_scene *scene, const rp_mass *whole, FILE *stream, rp_error *err)
{
    rp_text text = {0};
    rp_text_printf(&text, "%-12s %9s %10s %10s %10s %10s %10s %10s %10s %10s\n", "name", "triangles", "kg",
                   "volume", "x", "y", "z", "Ixx", "Iyy", "Izz");
    size_t triangles = 0;
    for (const rp_scene_object *object = scene->objects; object < scene->objects + scene->count; object++) {
        add_row(&text, object->name, object->mesh->triangle_count, object->mass);
        triangles += object->mesh->triangle_count;
    }
    rp_mass total = total_mass(scene);
    add_row(&text, "total", triangles, &total);
    rp_text_printf(&text, "%zu shard%s, with %.4f%% of the model's volume\n", scene->count,
                   scene->count == 1 ? "" : "s", 100 * total.volume / whole->volume);
    return rp_report_write(&text, stream, err);
}

bool rp_scene_report_json(const rp_scene *scene, const rp_mass *whole, FILE *stream, rp_error *err)
{
    rp_text text = {0};
    rp_mass model = rp_mass_weighing(*whole, total_mass(scene).mass);
    rp_text_add(&text, "{\n  \"model\": {");
    rp_mass_write(&text, &model);
    rp_text_add(&text, "},\n  \"shards\": [");
    for (size_t i = 0; i < scene->count; i++) {
        rp_text_add(&text, i ? ",\n    {\"name\": " : "\n    {\"name\": ");
        rp_escape_json(&text, scene->objects[i].name);
        rp_text_printf(&text, ", \"triangles\": %zu, ", scene->objects[i].mesh->triangle_count);
        rp_mass_write(&text, scene->objects[i].mass);
        rp_text_add_char(&text, '}');
    }
    rp_text_add(&text, "\n  ]\n}\n");
    return rp_report_write(&text, stream, err);
}
