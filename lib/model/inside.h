/* inside.h - what a model is made of where it has been cut. */
#ifndef RP_MODEL_INSIDE_H
#define RP_MODEL_INSIDE_H

#include "model/model.h"

/* `wanted` is the name of one of the model's materials, or a colour as #RRGGBB. With NULL it is a darker,
 * matt shade of what covers most of the model. *out owns nothing, and borrows from the model. */
bool rp_inside_material(rp_material *out, const rp_model *model, const char *wanted, rp_error *err);

#endif
