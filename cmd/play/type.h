/* type.h - text in any script. Pango shapes it and finds a font that has each character. */
#ifndef RP_PLAY_TYPE_H
#define RP_PLAY_TYPE_H

#include "base/error.h"
#include "scene/picture.h"

#include <SDL.h>

typedef struct typesetter typesetter;

typesetter *typesetter_new(SDL_Renderer *renderer, rp_error *err);
/* Harmless on NULL. Free it before its renderer. */
void typesetter_free(typesetter *t);
/* As RP_FORM_TEXT, in pixels. */
void typesetter_paint(typesetter *t, const char *text, rp_xy at, double size, double most_width,
                      rp_alignment align, rp_ink ink);

#endif
