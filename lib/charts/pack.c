#include "charts/pack.h"

#include "base/input.h"
#include "base/library.h"
#include "base/memory.h"

#include <string.h>
#include <zip.h>

/* Loaded when it is needed, since it brings OpenSSL, which would slow every start. */
#define ZIP(name) RP_CALL(pack->library, zip_##name)

static int compare_files(const void *a, const void *b)
{
    const rp_packed_file *p = a, *q = b;
    int order = strcmp(p->name, q->name);
    return order ? order : (p->index > q->index) - (p->index < q->index);
}

static bool list_files(rp_pack *pack, rp_error *err)
{
    zip_int64_t count = ZIP(get_num_entries)(pack->zip, 0);
    if (count > RP_MAX_PACKED_FILES)
        return rp_fail(err, "holds over %d files, the limit for a pack", RP_MAX_PACKED_FILES);
    for (size_t i = 0; (zip_int64_t)i < count; i++) {
        const char *name = ZIP(get_name)(pack->zip, i, ZIP_FL_ENC_RAW);
        if (!RP_APPEND(pack, ((rp_packed_file){NULL, i}), err) ||
            !(pack->items[i].name = rp_strdup(name ? name : "", err)))
            return false;
        for (char *slash = pack->items[i].name; (slash = strchr(slash, '\\'));)
            *slash = '/';
    }
    rp_sort(pack->items, pack->count, sizeof *pack->items, compare_files);
    return true;
}

bool rp_pack_open(rp_pack *pack, const rp_text *bytes, rp_error *err)
{
    *pack = (rp_pack){.library = dlopen(RP_LIBRARY_ZIP, RTLD_LAZY)};
    if (!pack->library)
        return rp_fail(err, "is a zip archive, and reading that needs %s", dlerror());
    zip_source_t *source = ZIP(source_buffer_create)(bytes->bytes, bytes->length, 0, NULL);
    if (!source)
        return rp_fail_memory(err);
    pack->zip = ZIP(open_from_source)(source, ZIP_RDONLY, NULL);
    if (pack->zip)
        return list_files(pack, err);
    ZIP(source_free)(source);
    return rp_fail(err, "is a zip archive that is cut short or damaged: get a whole copy");
}

/* The sizes that an archive states may be lies, so what comes out is counted too. */
bool rp_pack_read(rp_pack *pack, const rp_packed_file *file, rp_text *bytes, rp_error *err)
{
    zip_stat_t stated = {0};
    zip_file_t *stream = ZIP(fopen_index)(pack->zip, file->index, 0);
    if (!stream)
        return rp_fail(err, "cannot be unpacked: %s", ZIP(strerror)(pack->zip));
    ZIP(stat_index)(pack->zip, file->index, 0, &stated);
    char block[1 << 16];
    bool ok = true;
    for (zip_int64_t got = 1; ok && got > 0 && !bytes->failed;) {
        if (stated.size > RP_MAX_TEXT_BYTES || bytes->length > RP_MAX_TEXT_BYTES ||
            pack->unpacked_bytes > RP_MAX_UNPACKED_BYTES)
            ok = rp_fail(err, "unpacks past the limits, of %zu MiB a file and %zu MiB in all",
                         RP_MAX_TEXT_BYTES >> 20, RP_MAX_UNPACKED_BYTES >> 20);
        else if ((got = ZIP(fread)(stream, block, sizeof block)) < 0)
            ok = rp_fail(err, "is damaged: %s", ZIP(file_strerror)(stream));
        rp_text_add_bytes(bytes, block, ok ? (size_t)got : 0);
        pack->unpacked_bytes += ok ? (size_t)got : 0;
    }
    ZIP(fclose)(stream);
    return ok && rp_text_ok(bytes, err);
}

void rp_pack_close(rp_pack *pack)
{
    if (pack->zip)
        ZIP(discard)(pack->zip);
    for (size_t i = 0; i < pack->count; i++)
        free(pack->items[i].name);
    free(pack->items);
    *pack = (rp_pack){0};
}
