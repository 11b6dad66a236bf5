#include "harness.h"

#include "base/names.h"
#include "beat/beat.h"
#include "check/check.h"
#include "document/document.h"

#include <string.h>

#define OPENING \
    "{\"format\": \"rp-level\", \"version\": 1, \"tempo\": [{\"beat\": 0, \"time\": 0, \"bpm\": 120}],\n"

static const char SONG[] = "samples/drive.ogg";
static const rp_check_settings USUAL = {.tolerance_ms = RP_DEFAULT_TOLERANCE_MS};

static rp_level parse(const char *text)
{
    rp_level level;
    ASSERT_OK(rp_level_parse(&level, text, strlen(text), &err));
    return level;
}

/* Each has one fault. */
static const struct fault {
    rp_check check;
    size_t line;
    const char *text;
} FAULTS[] = {
    {RP_CHECK_FORM, 3, OPENING "\"events\": [\n{\"type\": \"shot\", \"beat\": 4, \"target\": \"nobody\"}]}"},
    {RP_CHECK_AUDIO_MISSING, 2,
     OPENING "\"audio\": {\"path\": \"tests/none.ogg\"}, \"allow\": [\"empty-level\"]}"},
    {RP_CHECK_POSITION, 3,
     OPENING "\"events\": [\n{\"type\": \"block\", \"anchor\": \"beat\", \"beat\": 4, \"time\": 3}]}"},
    {RP_CHECK_OUTSIDE_SONG, 3, OPENING "\"events\": [\n{\"type\": \"cue\", \"beat\": -4}]}"},
    {RP_CHECK_DUPLICATE_ID, 3,
     OPENING "\"events\": [{\"id\": \"a\", \"type\": \"cue\", \"beat\": 8},\n"
             "{\"id\": \"a\", \"type\": \"cue\", \"beat\": 4}]}"},
    {RP_CHECK_UNKNOWN_TYPE, 3, OPENING "\"events\": [\n{\"type\": \"blok\", \"beat\": 4}]}"},
    {RP_CHECK_OFF_GRID, 3, OPENING "\"events\": [\n{\"type\": \"block\", \"beat\": 4.01}]}"},
    {RP_CHECK_SET_ASIDE, 2, OPENING "\"aside\": [{\"type\": \"block\", \"beat\": 4}], \"events\": []}"},
    {RP_CHECK_MISSPELT, 4, OPENING "\"events\": [\n{\"type\": \"block\", \"beat\": 4,\n\"colr\": \"red\"}]}"},
    {RP_CHECK_UNBEATABLE, 3,
     OPENING "\"events\": [\n{\"type\": \"gap\", \"beat\": 4, \"end\": {\"beat\": 40}}]}"},
    {RP_CHECK_EMPTY_LEVEL, 1, OPENING "\"events\": []}"},
    {RP_CHECK_UNREADABLE, 3, OPENING "\"events\": [\n{\"type\": \"pad\", \"beat\": 4, \"height\": 9e4}]}"},
    {RP_CHECK_SOUND_MISSING, 3,
     OPENING "\"events\": [\n{\"type\": \"cue\", \"beat\": 4, \"sound\": \"tests/none.wav\"}]}"},
};

START_TEST(each_fault_is_one_finding_on_its_line)
{
    for (const struct fault *fault = FAULTS; fault < FAULTS + RP_COUNT(FAULTS); fault++) {
        const char *name = rp_check_names[fault->check];
        rp_level level = parse(fault->text);
        rp_verdict verdict;
        ASSERT_OK(rp_verdict_of_level(&verdict, &level, NULL, &USUAL, NULL, &err));
        ck_assert_msg(verdict.findings.count == 1, "%s: %zu findings", name, verdict.findings.count);
        ck_assert_str_eq(rp_check_names[verdict.findings.items[0].check], name);
        ck_assert_msg(verdict.findings.items[0].line == fault->line, "%s is on line %zu", name,
                      verdict.findings.items[0].line);
        ck_assert(verdict.passes == rp_check_is_warning(fault->check));
        rp_verdict_clear(&verdict);
        rp_level_clear(&level);
    }
}
END_TEST

START_TEST(any_check_but_form_can_be_ignored)
{
    for (const struct fault *fault = FAULTS; fault < FAULTS + RP_COUNT(FAULTS); fault++) {
        rp_level level = parse(fault->text);
        rp_check_settings settings = USUAL;
        settings.strict = true;
        for (int ignores = 0; ignores <= 1; ignores++) {
            rp_verdict verdict;
            settings.ignored = (unsigned)ignores << fault->check;
            ASSERT_OK(rp_verdict_of_level(&verdict, &level, NULL, &settings, NULL, &err));
            ck_assert(verdict.passes == (ignores && fault->check != RP_CHECK_FORM));
            rp_verdict_clear(&verdict);
        }
        rp_level_clear(&level);
    }
}
END_TEST

START_TEST(the_quick_check_leaves_out_only_the_song_and_emptiness)
{
    for (const struct fault *fault = FAULTS; fault < FAULTS + RP_COUNT(FAULTS); fault++) {
        rp_level level = parse(fault->text);
        rp_findings findings = {.level = &level};
        ASSERT_OK(rp_check_document(&findings, RP_DEFAULT_TOLERANCE_MS, &err));
        ck_assert(rp_findings_have(&findings, fault->check) ==
                  (fault->check != RP_CHECK_AUDIO_MISSING && fault->check != RP_CHECK_EMPTY_LEVEL));
        rp_findings_clear(&findings);
        rp_level_clear(&level);
    }
}
END_TEST

START_TEST(a_fix_names_the_file_or_is_a_filter)
{
    rp_level level = parse(OPENING "\"events\": [{\"id\": \"a\", \"type\": \"cue\", \"beat\": -4}]}");
    const char *const paths[] = {NULL, "my level.json"};
    const char *const fixes[] = {"rp-place --remove a",
                                 "rp-place 'my level.json' --remove a -o 'my level.json'"};
    for (size_t i = 0; i < RP_COUNT(paths); i++) {
        rp_verdict verdict;
        ASSERT_OK(rp_verdict_of_level(&verdict, &level, paths[i], &USUAL, NULL, &err));
        ck_assert_str_eq(verdict.findings.items[0].fix.bytes, fixes[i]);
        rp_verdict_clear(&verdict);
    }
    rp_level_clear(&level);
}
END_TEST

START_TEST(a_file_that_cannot_be_read_is_a_finding)
{
    rp_verdict verdict;
    ASSERT_OK(rp_verdict_reach(&verdict, "tests/none.json", &USUAL, NULL, &err));
    ck_assert(!verdict.passes && rp_findings_have(&verdict.findings, RP_CHECK_FORM));
    rp_verdict_clear(&verdict);
}
END_TEST

/* The second level is judged by what was put into the cache, which a new decoding would replace. */
START_TEST(levels_share_the_beats_of_their_song)
{
    rp_level level;
    rp_beat_config config = rp_beat_defaults();
    ASSERT_OK(rp_beat_new_level(&level, SONG, &config, &err));
    rp_level_remove_member(&level, "analysis");
    ASSERT_OK(rp_tempo_change(&level.tempo, 0, 131, &err) && rp_level_follow_anchors(&level, &err));
    rp_sound_files songs = RP_NO_SOUND_FILES;
    for (int turn = 0; turn < 2; turn++) {
        rp_verdict verdict;
        ASSERT_OK(rp_verdict_of_level(&verdict, &level, NULL, &USUAL, &songs, &err));
        ck_assert(rp_findings_have(&verdict.findings, RP_CHECK_TEMPO_DRIFT) == (turn == 0));
        rp_verdict_clear(&verdict);
        rp_sound_file *song = rp_sound_files_hold(&songs, SONG, &err);
        ck_assert(song && song->depth == RP_HEAR_BEATS && song->heard.tempo.count > 0);
        rp_tempo_clear(&song->heard.tempo);
        ASSERT_OK(rp_tempo_copy(&song->heard.tempo, &level.tempo, &err));
        rp_sound_files_release(&songs, song);
    }
    rp_sound_files_clear(&songs);
    rp_level_clear(&level);
}
END_TEST

START_TEST(no_two_checks_share_a_name)
{
    for (int check = 0; check < RP_CHECK_COUNT; check++)
        ck_assert_int_eq(rp_names_find(rp_check_names, rp_check_names[check]), check);
    ck_assert_ptr_null(rp_check_names[RP_CHECK_COUNT]);
}
END_TEST

RP_TESTS(each_fault_is_one_finding_on_its_line, any_check_but_form_can_be_ignored,
         the_quick_check_leaves_out_only_the_song_and_emptiness, a_fix_names_the_file_or_is_a_filter,
         a_file_that_cannot_be_read_is_a_finding, levels_share_the_beats_of_their_song,
         no_two_checks_share_a_name)
