#include "courses.h"

#include "document/document.h"
#include "harness.h"

void test_course_parse(test_course *made, const char *members)
{
    rp_text text = {0};
    rp_text_printf(&text, "{'format': 'rp-level', 'version': 1, %s}", members);
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '\'')
            text.bytes[i] = '"';
    }
    ASSERT_OK(rp_level_parse(&made->level, text.bytes, text.length, &err) &&
              rp_course_build(&made->course, &made->level, &err));
    rp_text_clear(&text);
}

void test_course_of(test_course *made, const char *events)
{
    rp_text text = {0};
    rp_text_printf(&text, "'tempo': [{'beat': 0, 'time': 0, 'bpm': 120}], 'events': [%s]", events);
    test_course_parse(made, rp_text_string(&text));
    rp_text_clear(&text);
}

void test_course_clear(test_course *made)
{
    rp_course_clear(&made->course);
    rp_level_clear(&made->level);
}
