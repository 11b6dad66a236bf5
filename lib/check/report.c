#include "check/report.h"

#include "base/number.h"

#include <math.h>

const char *const rp_report_format_names[] = {"text", "json", "junit", "github", NULL};

const char *rp_finding_severity(const rp_finding *finding)
{
    return rp_check_is_warning(finding->check) ? "warning" : "error";
}

void rp_finding_tell(rp_text *text, const rp_finding *finding)
{
    if (finding->event)
        rp_text_printf(text, "%s %s ", finding->event->type, finding->event->id);
    if (!isnan(finding->time_s))
        rp_text_printf(text, "at %s: ", rp_clock(finding->time_s, 3).text);
    rp_text_add(text, rp_text_string(&finding->message));
}

void rp_finding_tell_fixes(rp_text *text, const rp_finding *finding)
{
    if (finding->fix.length > 0)
        rp_text_printf(text, "\nfix: %s", finding->fix.bytes);
    if (finding->alternative.length > 0)
        rp_text_printf(text, "\nor %s: %s", finding->alternative_does, finding->alternative.bytes);
}

static void add_count(rp_text *text, const char *before, size_t count, const char *noun)
{
    rp_text_printf(text, "%s%zu %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void add_error(rp_text *text, double error_ms)
{
    double size_ms = rp_round(fabs(error_ms), 1);
    rp_text_printf(text, "%.1f ms%s", size_ms, size_ms == 0 ? "" : error_ms < 0 ? " early" : " late");
}

static const char *how_heard(const rp_verdict *verdict)
{
    static const char *const words[] = {[RP_AUDIO_UNTESTED] = "not listened to",
                                        [RP_AUDIO_BY_HASH] = "audio unchanged",
                                        [RP_AUDIO_BY_FINGERPRINT] = "audio compared with its fingerprint",
                                        [RP_AUDIO_BY_ONSETS] = "audio heard for its onsets"};
    return verdict->audio_test == RP_AUDIO_UNTESTED && !verdict->findings.level->audio.present
               ? "no audio"
               : words[verdict->audio_test];
}

void rp_verdict_tell(rp_text *text, const rp_verdict *verdict, const char *separator)
{
    const rp_timing *timing = &verdict->timing;
    rp_text_add(text, verdict->passes ? "ok" : "failed");
    if (verdict->errors > 0)
        add_count(text, ", ", verdict->errors, "error");
    if (verdict->warnings > 0)
        add_count(text, ", ", verdict->warnings, "warning");
    if (rp_findings_have(&verdict->findings, RP_CHECK_FORM))
        return;
    add_count(text, "; ", verdict->findings.level->events.count, "event");
    if (verdict->tightest)
        rp_text_printf(text, ", beatable, difficulty %.1f, tightest press %.0f ms at %s",
                       verdict->proof.rating, 1000 * verdict->proof.tightest_s,
                       rp_clock(verdict->tightest->at.time_s, 1).text);
    if (verdict->proof.beatable && verdict->proof.coins > 0) {
        add_count(text, "; ", verdict->proof.coins, "coin");
        if (verdict->lost_coin)
            rp_text_printf(text, ", but not all can be had: the first lost is at %s",
                           rp_clock(verdict->lost_coin->at.time_s, 3).text);
        else
            rp_text_add(text, ", and all can be had");
    }
    rp_text_printf(text, "%s%s", separator, how_heard(verdict));
    if (timing->count > 0) {
        rp_text_add(text, timing->is_of_beats ? "; beats: median " : "; median ");
        add_error(text, timing->median_ms);
        rp_text_add(text, ", worst ");
        add_error(text, timing->worst.error_ms);
        rp_text_printf(text, " at %s", rp_clock(timing->worst.time_s, 1).text);
    }
    if (timing->count > 0 && timing->unmeasured_count > 0)
        rp_text_printf(text, ", without %zu far from any onset", timing->unmeasured_count);
}

void rp_report_add_escaped(rp_text *text, rp_text *raw, void (*escape)(rp_text *, const char *))
{
    escape(text, rp_text_string(raw));
    text->failed |= raw->failed;
    rp_text_clear(raw);
}
