/* sm_read.c - a StepMania song, .sm or .ssc: chooses the chart, and the timing that goes with it. */
#include "base/memory.h"
#include "base/number.h"
#include "charts/lines.h"
#include "charts/sm.h"

#include <string.h>
#include <strings.h>

static const double FIRST_VERSION_WITH_CHART_TIMING = 0.7;

static const char *text_of(const rp_sm_tags *tags, rp_sm_tag tag)
{
    return tags->values[tag].text ? rp_trim(tags->values[tag].text) : "";
}

static bool has(const rp_sm_tags *tags, rp_sm_tag tag)
{
    const char *text = tags->values[tag].text;
    return text && text[strspn(text, " \t\n")];
}

static size_t count_notes(const char *rows)
{
    size_t count = 0;
    for (bool in_brackets = false; rows && *rows; rows++) {
        in_brackets = *rows == '[' || *rows == '{' || (in_brackets && *rows != ']' && *rows != '}');
        count += !in_brackets && (*rows == '1' || *rows == '2' || *rows == '4' || *rows == 'L');
    }
    return count;
}

static bool list_chart(rp_intake *intake, const rp_sm_tags *chart, rp_error *err)
{
    rp_text name = {0};
    for (int tag = RP_SM_STEPSTYPE; tag <= RP_SM_METER; tag++)
        if (has(chart, tag))
            rp_text_printf(&name, "%s%s", name.length ? " " : "", text_of(chart, tag));
    rp_text_add(&name, name.length ? "" : "unnamed");
    return rp_intake_add_chart(intake, rp_text_take(&name, err), count_notes(chart->values[RP_SM_NOTES].text),
                               err);
}

static rp_sm_tags timing_of(const rp_sm_tags *song, const rp_sm_tags *chart)
{
    double version;
    rp_error unreadable;
    if (rp_number_parse(text_of(song, RP_SM_VERSION), &version, &unreadable) &&
        version < FIRST_VERSION_WITH_CHART_TIMING)
        return *song;
    bool has_its_own = false;
    for (int tag = RP_SM_BPMS; tag <= RP_SM_OFFSET; tag++)
        has_its_own |= has(chart, tag);
    rp_sm_tags timing = has_its_own ? *chart : *song;
    if (!has(&timing, RP_SM_OFFSET))
        timing.values[RP_SM_OFFSET] = song->values[RP_SM_OFFSET];
    if (!has(&timing, RP_SM_BPMS))
        timing.values[RP_SM_BPMS] = song->values[RP_SM_BPMS];
    return timing;
}

static bool describe(rp_intake *intake, const rp_sm_tags *song, const rp_sm_tags *chart, const char *name,
                     rp_error *err)
{
    double shown_bpm;
    rp_error unreadable;
    bool shows_bpm = rp_number_parse(text_of(has(chart, RP_SM_DISPLAYBPM) ? chart : song, RP_SM_DISPLAYBPM),
                                     &shown_bpm, &unreadable);
    return rp_intake_describe(intake, "title", text_of(song, RP_SM_TITLE), err) &&
           rp_intake_describe(intake, "artist", text_of(song, RP_SM_ARTIST), err) &&
           rp_intake_describe(intake, "chart", name, err) &&
           rp_intake_describe(intake, "author",
                              text_of(has(chart, RP_SM_CREDIT) ? chart : song, RP_SM_CREDIT), err) &&
           (!shows_bpm ||
            rp_object_put(&intake->about, "display_bpm", rp_value_rounded(shown_bpm, 3), err)) &&
           rp_intake_name_audio(intake, text_of(has(chart, RP_SM_MUSIC) ? chart : song, RP_SM_MUSIC), err) &&
           /* So does the game. Outside a pack, the folder may hold other songs. */
           (!intake->pack || rp_intake_name_audio(intake, RP_ANY_SONG, err));
}

/* One entry is what the editor writes for "no change". */
static bool has_changes(const rp_sm_tags *tags, rp_sm_tag tag)
{
    return strchr(text_of(tags, tag), ',');
}

static bool read_chart(rp_intake *intake, const rp_sm_tags *song, const rp_sm_tags *chart, rp_error *err)
{
    rp_sm_tags timing = timing_of(song, chart);
    if (has_changes(&timing, RP_SM_SPEEDS) || has_changes(&timing, RP_SM_SCROLLS))
        rp_remarks_add(intake->remarks, "left out the changes of scrolling speed");
    if (has(chart, RP_SM_ATTACKS) || has(song, RP_SM_ATTACKS) || has(song, RP_SM_BGCHANGES))
        rp_remarks_add(intake->remarks, "left out the backgrounds and visual effects");
    rp_sm_ranges fakes = {0};
    bool ok = rp_sm_read_timing(intake, &timing, &fakes, err) &&
              rp_sm_read_notes(intake, chart->values[RP_SM_NOTES], &fakes, err);
    free(fakes.items);
    return ok;
}

/* The game's loader of .sm files does not know these two. */
static void drop_ssc_timing(rp_intake *intake, rp_sm_tags *song)
{
    static const rp_sm_tag tags[] = {RP_SM_WARPS, RP_SM_FAKES};
    for (size_t i = 0; i < RP_COUNT(tags); i++) {
        if (has(song, tags[i]))
            rp_remarks_add(intake->remarks, "left out #%s, as StepMania does in an .sm file",
                           rp_sm_tag_names[tags[i]]);
        song->values[tags[i]] = (rp_sm_value){0};
    }
}

bool rp_sm_recognize(const char *text, const rp_level *level, rp_error *err)
{
    (void)level, (void)err;
    text += strspn(text, " \t\r\n");
    if (rp_starts_with(text, "#TITLE:") || rp_starts_with(text, "#VERSION:"))
        return true;
    for (; *text; text = rp_line_after(text)) {
        text += strspn(text, " \t");
        if (strncasecmp(text, "#BPMS:", strlen("#BPMS:")) == 0 || rp_starts_with(text, "#NOTES:"))
            return true;
    }
    return false;
}

bool rp_sm_read(rp_intake *intake, rp_text *content, rp_error *err)
{
    intake->is_on_rows = true;
    rp_sm_file file;
    size_t index;
    bool ok = rp_sm_parse(&file, content->bytes, err);
    if (!file.is_ssc)
        drop_ssc_timing(intake, &file.song);
    for (size_t i = 0; ok && i < file.charts.count; i++)
        ok = list_chart(intake, &file.charts.items[i], err);
    ok = ok && rp_intake_choose_chart(intake, &index, err);
    if (ok) {
        const rp_sm_tags none = {0}, *chart = file.charts.count ? &file.charts.items[index] : &none;
        const char *name = file.charts.count ? intake->import->charts.items[index].name : NULL;
        ok = describe(intake, &file.song, chart, name, err) && read_chart(intake, &file.song, chart, err);
    }
    if (!file.charts.count)
        rp_remarks_add(intake->remarks, "found no #NOTES, so took only the song's timing");
    free(file.charts.items);
    return ok;
}
