/* page_files.h - the files of engines/page, built into the library. */
#ifndef RP_ENGINES_PAGE_FILES_H
#define RP_ENGINES_PAGE_FILES_H

#include <stddef.h>

/* Text, with a NUL after it. */
extern const char rp_page_template[], rp_page_style[], rp_page_script[], rp_page_license[];
/* Empty if there was no WebAssembly compiler. */
extern const char rp_page_wasm[];
extern const size_t rp_page_wasm_size;

#endif
