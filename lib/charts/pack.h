/* pack.h - the files of a zip archive, such as an .osz or .smzip, read in memory. Private. */
#ifndef RP_CHARTS_PACK_H
#define RP_CHARTS_PACK_H

#include "base/text.h"

#define RP_MAX_PACKED_FILES 65536
#define RP_MAX_UNPACKED_BYTES ((size_t)512 << 20) /* of all that is read from one pack */

typedef struct rp_packed_file {
    char *name; /* its path in the pack, with slashes, in whatever encoding the packer used */
    size_t index;
} rp_packed_file;

typedef struct rp_pack {
    void *library;
    struct zip *zip;
    rp_packed_file *items; /* by name */
    size_t count, capacity;
    size_t unpacked_bytes;
} rp_pack;

/* Borrows `bytes`. The caller closes the pack, even after a failure. */
bool rp_pack_open(rp_pack *pack, const rp_text *bytes, rp_error *err);
/* Appends a file's bytes. */
bool rp_pack_read(rp_pack *pack, const rp_packed_file *file, rp_text *bytes, rp_error *err);
void rp_pack_close(rp_pack *pack);

#endif
