#include "document/settings.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "level/format.h"

#include <string.h>
#include <strings.h>

enum { MOST_DOTS = RP_MAX_JSON_DEPTH / 2 };

/* So that label=2024 is text. */
static bool wants_text(const char *key)
{
    const rp_member *row = rp_table_find(rp_trait_members, key);
    row = row ? row : rp_table_find(rp_hit_members, key);
    return strcmp(key, "sound") == 0 || (row && row->storage == RP_AS_TEXT);
}

rp_value *rp_member_parse(const char *key, const char *text)
{
    rp_error err;
    rp_value *value = rp_json_parse(text, strlen(text), &err);
    if (value ? !(rp_value_is_number(value) && wants_text(key)) : err.out_of_memory)
        return value;
    rp_value_free(value);
    return rp_value_of_text(text);
}

/* `path` has dots between the names of nested members, and is cut up. Takes `value`. */
static bool put_member(rp_value **members, char *path, rp_value *value, rp_error *err)
{
    char *dot = strchr(path, '.');
    if (!dot)
        return rp_object_put(members, path, value, err);
    *dot = '\0';
    rp_value *inner = rp_object_get(*members, path);
    if (rp_value_is(inner, RP_VALUE_OBJECT) ||
        rp_object_put(members, path, inner = rp_value_new(RP_VALUE_OBJECT), err))
        return put_member(&inner, dot + 1, value, err);
    rp_value_free(value);
    return false;
}

static bool check_key(const char *word, size_t length, rp_error *err)
{
    static const char *const own_options[] = {"id", "type", "anchor", "beat", "time",
                                              "x",  "end",  "length", NULL};
    size_t depth = 0;
    for (size_t i = 0; i < length; i++)
        depth += word[i] == '.';
    if (!length || depth > MOST_DOTS || !rp_utf8_valid(word))
        return rp_fail(err, "found \"%.60s\", expected the name of a member, in UTF-8", word);
    for (const char *const *key = own_options; *key; key++)
        if (strcspn(word, ".=") == strlen(*key) && strncasecmp(word, *key, strlen(*key)) == 0)
            return rp_fail(err, "\"%s\" cannot be set so: use rp-place --%s", *key,
                           strcmp(*key, "end") == 0 ? "length" : *key);
    return true;
}

bool rp_members_parse_setting(rp_value **members, const char *setting, rp_error *err)
{
    size_t length = strcspn(setting, "=");
    if (!setting[length])
        return rp_fail(err, "found \"%.60s\", expected KEY=VALUE", setting);
    char *path = check_key(setting, length, err) ? rp_format(err, "%.*s", (int)length, setting) : NULL;
    bool ok = path && put_member(members, path, rp_member_parse(path, setting + length + 1), err);
    free(path);
    return ok;
}

bool rp_members_parse_removal(rp_value **members, const char *key, rp_error *err)
{
    /* A `length` stays among the members of a type, and of an event that has no use for one. */
    char *path = strcmp(key, "length") == 0 || check_key(key, strlen(key), err) ? rp_strdup(key, err) : NULL;
    bool ok = path && put_member(members, path, rp_value_new(RP_VALUE_NULL), err);
    free(path);
    return ok;
}
