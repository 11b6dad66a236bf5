#include "engines/page_files.h"

/* clang-format off */
const char rp_page_template[] = {
#include "lib/engines/page/page.html.inc"
0};
const char rp_page_style[] = {
#include "lib/engines/page/page.css.inc"
0};
const char rp_page_license[] = {
#include "lib/engines/page/LICENSE.inc"
0};
const char rp_page_script[] = {
#include "lib/engines/page/core.js.inc"
#include "lib/engines/page/painter.js.inc"
#include "lib/engines/page/sound.js.inc"
#include "lib/engines/page/input.js.inc"
#include "lib/engines/page/panels.js.inc"
#include "lib/engines/page/game.js.inc"
0};
const char rp_page_wasm[] = {
#ifdef RP_HAS_WASM
#include "build/wasm/page.wasm.inc"
#endif
0};
/* clang-format on */
const size_t rp_page_wasm_size = sizeof rp_page_wasm - 1;
