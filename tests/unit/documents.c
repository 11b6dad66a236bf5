#include "documents.h"

#include "harness.h"

rp_text quoted(const char *before, const char *text, const char *after)
{
    rp_text result = {0};
    rp_text_printf(&result, "%s%s%s", before, text, after);
    for (char *at = result.bytes; (at = strchr(at, '\''));)
        *at = '"';
    return result;
}

bool parse(rp_level *level, const char *members)
{
    rp_text text = quoted("{'format': 'rp-level', 'version': 1, ", members, "}");
    bool ok = rp_level_parse(level, text.bytes, text.length, &err);
    rp_text_clear(&text);
    return ok;
}

void assert_writes(const rp_level *level, const char *part)
{
    rp_text text = {0}, wanted = quoted("", part, "");
    rp_level_write(&text, level);
    ck_assert_msg(strstr(text.bytes, wanted.bytes), "%s is not in %.1500s", wanted.bytes, text.bytes);
    rp_text_clear(&text);
    rp_text_clear(&wanted);
}
