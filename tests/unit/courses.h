/* courses.h - small courses for the tests of the game. */
#ifndef RP_TESTS_COURSES_H
#define RP_TESTS_COURSES_H

#include "level/course.h"

typedef struct test_course {
    rp_level level;
    rp_course course;
} test_course;

/* `members` is the JSON of a level after its version, with ' for each ". */
void test_course_parse(test_course *made, const char *members);
/* The events, at 120 BPM from 0 and speed 600. */
void test_course_of(test_course *made, const char *events);
void test_course_clear(test_course *made);

#endif
