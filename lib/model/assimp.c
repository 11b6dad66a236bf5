#include "model/assimp.h"

#include "base/library.h"
#include "base/path.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct held_files {
    char name[16];
    rp_bytes file, companion;
} held_files;

typedef struct open_file {
    struct aiFile calls;
    rp_bytes bytes;
    size_t place;
} open_file;

static size_t read_held(struct aiFile *file, char *out, size_t size, size_t count)
{
    open_file *f = (open_file *)file;
    size_t left = size ? (f->bytes.size - f->place) / size : 0;
    count = count < left ? count : left;
    if (count > 0)
        memcpy(out, f->bytes.start + f->place, size * count);
    f->place += size * count;
    return count;
}

static size_t tell_held(struct aiFile *file)
{
    return ((open_file *)file)->place;
}

static size_t measure_held(struct aiFile *file)
{
    return ((open_file *)file)->bytes.size;
}

static enum aiReturn seek_held(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    open_file *f = (open_file *)file;
    size_t place = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? f->place : f->bytes.size);
    f->place = place <= f->bytes.size ? place : f->place;
    return place <= f->bytes.size ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static struct aiFile *open_held(struct aiFileIO *io, const char *path, const char *mode)
{
    const held_files *held = (const held_files *)io->UserData;
    bool is_main = strcmp(rp_path_name(path), held->name) == 0;
    bool is_held = *mode == 'r' && (is_main || strcmp(rp_path_name(path), RP_ASSIMP_COMPANION) == 0);
    open_file *f = is_held ? malloc(sizeof *f) : NULL;
    if (f)
        *f = (open_file){{.ReadProc = read_held,
                          .TellProc = tell_held,
                          .FileSizeProc = measure_held,
                          .SeekProc = seek_held},
                         is_main ? held->file : held->companion,
                         0};
    return (struct aiFile *)f;
}

static void close_held(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    free(file);
}

bool rp_assimp_open(rp_assimp *assimp, const char *format, rp_bytes file, rp_bytes companion, rp_error *err)
{
    void *library = rp_library_open(RP_LIBRARY_ASSIMP, err);
    *assimp = (rp_assimp){.library = library};
    if (!library)
        return false;
    held_files held = {.file = file, .companion = companion};
    snprintf(held.name, sizeof held.name, "model.%s", format);
    struct aiFileIO io = {open_held, close_held, (char *)&held};
    struct aiPropertyStore *settings = RP_CALL(library, aiCreatePropertyStore)();
    RP_CALL(library, aiSetImportPropertyInteger)(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    RP_CALL(library, aiSetImportPropertyInteger)(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    assimp->scene =
        RP_CALL(library, aiImportFileExWithProperties)(held.name, aiProcess_Triangulate, &io, settings);
    RP_CALL(library, aiReleasePropertyStore)(settings);
    return assimp->scene || rp_fail(err, "%.200s", RP_CALL(library, aiGetErrorString)());
}

void rp_assimp_close(rp_assimp *assimp)
{
    if (assimp->scene)
        RP_CALL(assimp->library, aiReleaseImport)(assimp->scene);
    *assimp = (rp_assimp){0};
}
