#include "engines/page_files.h"

#define LABEL(name) ".global " #name "\n.hidden " #name "\n" #name ":\n"
#define FILE_OF(name) ".incbin \"lib/engines/page/" name "\"\n"
#define END ".byte 0\n"
#ifdef RP_PAGE_WASM
#define WASM ".incbin \"" RP_PAGE_WASM "\"\n"
#else
#define WASM ""
#endif

/* clang-format off */
__asm__(".pushsection .rodata\n"
        LABEL(rp_page_template) FILE_OF("page.html") END
        LABEL(rp_page_style) FILE_OF("page.css") END
        LABEL(rp_page_license) FILE_OF("LICENSE") END
        LABEL(rp_page_script) FILE_OF("core.js") FILE_OF("painter.js") FILE_OF("sound.js") FILE_OF("input.js")
                              FILE_OF("panels.js") FILE_OF("game.js") END
        LABEL(rp_page_wasm) WASM
        "1: .balign 4\n"
        LABEL(rp_page_wasm_size) ".4byte 1b - rp_page_wasm\n"
        ".popsection");
/* clang-format on */
