/* reading.c - the limits on a model, and the files that it names. */
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "model/readers.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

#define MOST_LOADED_BYTES (4 * RP_MAX_TEXT_BYTES)
#define MOST_NUMBERS 400000000
#define LONGEST_NAME 1024

bool rp_reading_count(rp_reading *reading, size_t triangles, size_t points, rp_error *err)
{
    reading->triangles += triangles;
    reading->points += points;
    return (reading->triangles <= RP_MODEL_MAX_TRIANGLES && reading->points <= RP_MODEL_MAX_POINTS) ||
           rp_fail(err, "more than the limit of %d triangles or %d vertices; simplify the mesh",
                   RP_MODEL_MAX_TRIANGLES, RP_MODEL_MAX_POINTS);
}

bool rp_reading_count_numbers(rp_reading *reading, size_t count, rp_error *err)
{
    reading->numbers += count;
    return reading->numbers <= MOST_NUMBERS ||
           rp_fail(err, "more than the limit of %d numbers in its meshes, morphs and clips; remove some",
                   MOST_NUMBERS);
}

bool rp_reading_count_bytes(rp_reading *reading, size_t size, rp_error *err)
{
    reading->loaded_bytes += size;
    return reading->loaded_bytes <= MOST_LOADED_BYTES ||
           rp_fail(err, "buffers and images of more than the limit of %zu MiB", MOST_LOADED_BYTES >> 20);
}

/* A model from elsewhere should not make us copy just any file of the machine into our output. */
bool rp_reading_may_open(const rp_reading *reading, const char *name)
{
    return reading->folder && name[0] != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../") &&
           !strstr(name, "://");
}

static bool read_file(rp_reading *reading, const char *path, rp_text *bytes, rp_error *err)
{
    return rp_file_read(path, bytes, err) && rp_reading_count_bytes(reading, bytes->length, err);
}

bool rp_reading_open(rp_reading *reading, const char *name, rp_text *bytes, rp_error *err)
{
    char *path = rp_path_join(reading->folder, name, err);
    bool ok = path &&
              ((!rp_path_is_stream(path) && rp_path_is_file(path)) ||
               rp_fail(err, "needs the file %s, which is missing; copy it along with the model", path)) &&
              read_file(reading, path, bytes, err);
    free(path);
    return ok;
}

static void add_pattern(rp_text *pattern, const char *name, bool any_case)
{
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        if (any_case && isalpha(*c))
            rp_text_printf(pattern, "[%c%c]", tolower(*c), toupper(*c));
        else
            rp_text_printf(pattern, "%s%c", strchr("\\*?[", *c) ? "\\" : "", *c);
    }
}

/* Appends the name of the file that is there, if any is. */
static bool look_for(const rp_reading *reading, const char *subfolder, const char *name, rp_text *found,
                     rp_error *err)
{
    bool ok = true;
    for (int any_case = 0; ok && any_case < 2 && found->length == 0 && rp_reading_may_open(reading, name);
         any_case++) {
        rp_text pattern = {0};
        glob_t matches = {0};
        add_pattern(&pattern, reading->folder, false);
        rp_text_add_char(&pattern, '/');
        add_pattern(&pattern, subfolder, any_case);
        add_pattern(&pattern, name, any_case);
        int outcome = pattern.failed ? GLOB_NOSPACE : glob(pattern.bytes, 0, NULL, &matches);
        if (outcome == 0 && rp_path_is_file(matches.gl_pathv[0])) {
            size_t length = strlen(matches.gl_pathv[0]), own = strlen(subfolder) + strlen(name);
            rp_text_add(found, matches.gl_pathv[0] + (length > own ? length - own : 0));
        }
        ok = outcome == GLOB_NOSPACE ? rp_fail_memory(err) : rp_text_ok(found, err);
        globfree(&matches);
        rp_text_clear(&pattern);
    }
    return ok;
}

bool rp_reading_search(rp_reading *reading, const char *name, rp_text *bytes, rp_text *found, rp_error *err)
{
    char slashed[LONGEST_NAME];
    name += *name == '"';
    snprintf(slashed, sizeof slashed, "%.*s", (int)strcspn(name, "\""), name);
    for (char *c = slashed; (c = strchr(c, '\\'));)
        *c = '/';
    rp_text own = {0};
    found = found ? found : &own;
    bool ok = true;
    for (const char *rest = slashed; ok && rest; rest = strchr(rest, '/'), rest = rest ? rest + 1 : NULL)
        ok = look_for(reading, "", rest, found, err);
    ok = ok && look_for(reading, "textures/", rp_path_name(slashed), found, err) &&
         ((found->length > 0 && rp_reading_may_open(reading, found->bytes)) ||
          rp_fail(err, "is not in or below the model's folder")) &&
         rp_reading_open(reading, found->bytes, bytes, err);
    rp_text_clear(&own);
    return ok;
}

bool rp_reading_lose(rp_reading *reading, const rp_error *why, rp_error *err)
{
    rp_model *model = reading->model;
    if (why->out_of_memory)
        return rp_fail_memory(err);
    return model->lost_count++ > 0 || (model->first_lost = rp_strdup(why->message, err));
}

bool rp_reading_image(rp_reading *reading, const char *name, const rp_bytes *bytes, uint32_t *image,
                      rp_error *err)
{
    rp_model *model = reading->model;
    const size_t *known = rp_index_find(&reading->images, name);
    *image = known ? (uint32_t)*known : RP_MESH_NONE;
    if (known)
        return true;
    if (!RP_RESERVE(model->images, model->image_capacity, model->image_count + 1, err) ||
        !rp_reading_count_bytes(reading, bytes ? bytes->size : 0, err))
        return false;
    rp_model_image read = {0};
    rp_error why = {0};
    if (bytes)
        rp_text_add_bytes(&read.bytes, bytes->start, bytes->size);
    if ((bytes ? rp_text_ok(&read.bytes, &why) : rp_reading_search(reading, name, &read.bytes, NULL, &why)) &&
        rp_image_identify(&read, &why)) {
        *image = (uint32_t)model->image_count;
        model->images[model->image_count++] = read;
    } else {
        const char *backslash = strrchr(name, '\\');
        rp_text_clear(&read.bytes);
        rp_error_prefix(&why, "%s", backslash ? backslash + 1 : name);
    }
    return (*image != RP_MESH_NONE || rp_reading_lose(reading, &why, err)) &&
           rp_index_put(&reading->images, name, *image, err);
}
