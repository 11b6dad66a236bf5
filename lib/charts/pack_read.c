/* pack_read.c - a zip archive of charts. Its charts are those of all its files, in the order of their names.
 */
#include "base/memory.h"
#include "base/names.h"
#include "base/path.h"
#include "charts/intake.h"

#include <string.h>
#include <strings.h>

/* StepMania reads an .ssc file in place of the .sm beside it. */
static bool is_superseded(const rp_pack *pack, size_t index)
{
    const char *name = pack->items[index].name;
    size_t stem = strlen(name) - strlen("sm");
    for (size_t i = index + 1; i < pack->count && strncmp(pack->items[i].name, name, stem) == 0; i++)
        if (strcasecmp(pack->items[i].name + stem, "ssc") == 0)
            return true;
    return false;
}

/* As a chart of Friday Night Funkin' is, in data/song/song-hard.json. */
static bool is_named_for_folder(const char *path)
{
    const char *name = rp_path_name(path), *folder = name > path ? name - 1 : name;
    while (folder > path && folder[-1] != '/')
        folder--;
    return name > folder + 1 && strncasecmp(name, folder, (size_t)(name - folder - 1)) == 0 &&
           !strstr(name, "-metadata");
}

static bool is_chart(const rp_pack *pack, size_t index)
{
    static const char *const extensions[] = {"osu", "ssc", "chart", "tja", NULL};
    const char *path = pack->items[index].name, *name = rp_path_name(path),
               *extension = rp_path_extension(name);
    if (*name == '.') /* a Mac's notes on the file */
        return false;
    return rp_names_find(extensions, extension) >= 0 ||
           (strcasecmp(extension, "sm") == 0 && !is_superseded(pack, index)) ||
           (strcasecmp(extension, "json") == 0 && (strstr(name, "-chart") || is_named_for_folder(path)));
}

static bool read_file(rp_intake *intake, const rp_packed_file *file, rp_error *err)
{
    rp_text bytes = {0};
    intake->packed_chart = file;
    bool ok = rp_pack_read(intake->pack, file, &bytes, err) && rp_intake_read(intake, &bytes, err);
    rp_text_clear(&bytes);
    return ok || rp_fail_in(err, "%s", file->name);
}

/* Adds a file's charts to those of the pack. */
static bool list_file(rp_intake *intake, const rp_packed_file *file, rp_error *err)
{
    rp_import_config config = rp_import_defaults();
    config.encoding = intake->config->encoding;
    config.ignores_songs = true;
    rp_import found = {0};
    rp_level blank = rp_level_empty();
    rp_intake trial = rp_intake_begin(&found, &blank, &config);
    trial.pack = intake->pack;
    bool ok = read_file(&trial, file, err);
    if (!ok && !err->out_of_memory && intake->pack->unpacked_bytes <= RP_MAX_UNPACKED_BYTES)
        ok = found.charts.count || rp_intake_add_chart(&trial, rp_strdup("unreadable", err), 0, err);
    for (size_t i = 0; ok && i < found.charts.count; i++)
        ok = rp_intake_add_chart(intake, rp_format(err, "%s: %s", file->name, found.charts.items[i].name),
                                 found.charts.items[i].notes, err);
    rp_intake_clear(&trial);
    rp_import_clear(&found);
    rp_level_clear(&blank);
    return ok;
}

static bool refuse_chartless(const rp_pack *pack, rp_error *err)
{
    for (size_t i = 0; i < pack->count; i++)
        if (strcmp(pack->items[i].name, "xl/workbook.xml") == 0 ||
            strcmp(pack->items[i].name, "content.xml") == 0)
            return rp_fail(err, "is a spreadsheet's own file: save it as CSV");
    return rp_fail(err, "is a zip archive with no .osu, .sm, .ssc, .chart, .tja or FNF chart in it");
}

bool rp_pack_read_charts(rp_intake *intake, rp_text *content, rp_error *err)
{
    const rp_import_config *asked = intake->config;
    rp_import *import = intake->import;
    rp_import_config config = *asked;
    const rp_packed_file *chosen = NULL;
    size_t wanted = asked->chart < 0 ? 0 : (size_t)asked->chart;
    rp_pack pack;
    intake->pack = &pack;
    import->is_packed = true;
    bool ok = rp_pack_open(&pack, content, err);
    for (size_t i = 0; ok && i < pack.count; i++) {
        size_t first = import->charts.count;
        ok = !is_chart(&pack, i) || list_file(intake, &pack.items[i], err);
        if (wanted >= first && wanted < import->charts.count) {
            chosen = &pack.items[i];
            config.chart = (long)(wanted - first);
        }
    }
    ok = ok && (import->charts.count || refuse_chartless(&pack, err)) &&
         rp_intake_choose_chart(intake, &wanted, err);
    if (ok && !asked->lists) {
        /* The reader lists the file's own charts again. */
        rp_charts all = import->charts;
        import->charts = (rp_charts){0};
        config.format = RP_IMPORT_BY_CONTENT;
        intake->config = &config;
        ok = chosen && read_file(intake, chosen, err);
        intake->config = asked;
        rp_charts_clear(&import->charts);
        import->charts = all;
    }
    intake->pack = NULL;
    intake->packed_chart = NULL;
    rp_pack_close(&pack);
    return ok;
}
