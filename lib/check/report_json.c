#include "check/report.h"

#include "base/escape.h"
#include "base/number.h"

#include <math.h>

static void add_string(rp_text *text, const char *key, const char *string)
{
    rp_text_printf(text, ", \"%s\": ", key);
    if (string && *string)
        rp_escape_json(text, string);
    else
        rp_text_add(text, "null");
}

static void add_number(rp_text *text, const char *key, double value, int decimals)
{
    rp_text_printf(text, ", \"%s\": %s", key, isfinite(value) ? rp_decimal(value, decimals).text : "null");
}

static void add_finding(rp_text *text, const rp_finding *finding)
{
    rp_text_printf(text, "{\"check\": \"%s\"", rp_check_names[finding->check]);
    add_string(text, "severity", rp_finding_severity(finding));
    add_string(text, "message", finding->message.bytes);
    add_string(text, "event", finding->event ? finding->event->id : NULL);
    add_number(text, "time", finding->time_s, RP_TIME_DECIMALS);
    add_string(text, "fix", finding->fix.bytes);
    if (finding->alternative.length > 0)
        add_string(text, "alternative", finding->alternative.bytes);
    rp_text_printf(text, ", \"line\": %zu", finding->line);
    for (size_t i = 0; i < finding->figure_count; i++)
        add_number(text, finding->figures[i].name, finding->figures[i].value, RP_TIME_DECIMALS);
    rp_object_write_members(text, finding->details);
    rp_text_add_char(text, '}');
}

void rp_report_json(rp_text *text, const rp_verdict *verdict)
{
    static const char *const test_names[] = {[RP_AUDIO_UNTESTED] = NULL,
                                             [RP_AUDIO_BY_HASH] = "hash",
                                             [RP_AUDIO_BY_FINGERPRINT] = "fingerprint",
                                             [RP_AUDIO_BY_ONSETS] = "onsets"};
    rp_text_add(text, "{\"file\": ");
    rp_escape_json(text, verdict->name);
    rp_text_printf(text, ", \"ok\": %s, \"findings\": [", verdict->passes ? "true" : "false");
    for (size_t i = 0; i < verdict->findings.count; i++) {
        rp_text_add(text, i > 0 ? ", " : "");
        add_finding(text, &verdict->findings.items[i]);
    }
    rp_text_add_char(text, ']');
    add_string(text, "listened", test_names[verdict->audio_test]);
    add_number(text, "median_error_ms", verdict->timing.count ? verdict->timing.median_ms : NAN, 1);
    add_number(text, "worst_error_ms", verdict->timing.count ? verdict->timing.worst.error_ms : NAN, 1);
    add_number(text, "unmeasured", (double)verdict->timing.unmeasured_count, 0);
    add_number(text, "difficulty", verdict->proof.beatable ? verdict->proof.rating : NAN, 1);
    add_string(text, "tightest_event", verdict->tightest ? verdict->tightest->id : NULL);
    add_number(text, "tightest_ms", verdict->tightest ? 1000 * verdict->proof.tightest_s : NAN, 1);
    const rp_proof *proof = &verdict->proof;
    add_number(text, "coins", (double)proof->coins, 0);
    rp_text_printf(text, ", \"all_coins\": %s",
                   !proof->beatable || !proof->coins ? "null"
                   : proof->all_coins                ? "true"
                                                     : "false");
    add_string(text, "lost_coin", verdict->lost_coin ? verdict->lost_coin->id : NULL);
    rp_text_add(text, "}\n");
}
