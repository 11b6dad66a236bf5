#include "level/bodies.h"

#include "level/level.h"

enum { MOST_NAMES_LISTED = 12 };

void rp_name_error(rp_error *err, const rp_where *place, const char *name, const char *what,
                   const void *known, size_t count, size_t item_size)
{
    rp_text list = {0};
    for (size_t i = 0; i < count && i < MOST_NAMES_LISTED; i++)
        rp_text_printf(&list, "%s%.40s", i ? ", " : ": ",
                       *(const char *const *)((const char *)known + i * item_size));
    rp_text_add(&list, count > MOST_NAMES_LISTED ? "..." : count ? "" : ", but there are none");
    rp_value *found = rp_value_of_text(name);
    if (!found || list.failed)
        rp_error_set_memory(err);
    else
        rp_field_error(err, place, found, "one of the %s%s", what, rp_text_string(&list));
    rp_value_free(found);
    rp_text_clear(&list);
}

const rp_body_form *rp_body_form_find(const rp_level *level, const char *name)
{
    size_t position = rp_object_find(rp_level_member(level, "bodies"), name);
    return position < level->bodies.count ? &level->bodies.items[position] : NULL;
}

bool rp_body_require(const rp_level *level, const char *name, const rp_where *place, rp_error *err)
{
    return rp_body_form_find(level, name) || rp_fail_name(err, place, name, "level's bodies", &level->bodies);
}
