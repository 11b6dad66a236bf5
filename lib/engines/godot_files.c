#include "engines/godot.h"

#include <stddef.h>

/* clang-format off */
const rp_godot_file rp_godot_files[] = {
    {"project.godot", (const char[]){
#include "lib/engines/godot/project.godot.inc"
    0}},
    {"main.tscn", (const char[]){
#include "lib/engines/godot/main.tscn.inc"
    0}},
    {"main.gd", (const char[]){
#include "lib/engines/godot/main.gd.inc"
    0}},
    {"export_presets.cfg", (const char[]){
#include "lib/engines/godot/export_presets.cfg.inc"
    0}},
    {"rptools/course.gd", (const char[]){
#include "lib/engines/godot/rptools/course.gd.inc"
    0}},
    {"rptools/run.gd", (const char[]){
#include "lib/engines/godot/rptools/run.gd.inc"
    0}},
    {"rptools/clock.gd", (const char[]){
#include "lib/engines/godot/rptools/clock.gd.inc"
    0}},
    {"rptools/game.gd", (const char[]){
#include "lib/engines/godot/rptools/game.gd.inc"
    0}},
    {"rptools/view.gd", (const char[]){
#include "lib/engines/godot/rptools/view.gd.inc"
    0}},
    {"rptools/art.gd", (const char[]){
#include "lib/engines/godot/rptools/art.gd.inc"
    0}},
    {"rptools/hud.gd", (const char[]){
#include "lib/engines/godot/rptools/hud.gd.inc"
    0}},
    {"rptools/lettering.gd", (const char[]){
#include "lib/engines/godot/rptools/lettering.gd.inc"
    0}},
    {"rptools/LICENSE", (const char[]){
#include "lib/runtime/LICENSE.inc"
    0}},
    {NULL, NULL},
};
