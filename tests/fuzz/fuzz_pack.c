#include "fuzz/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return rp_fuzz_import(data, size, RP_IMPORT_PACK);
}
