#include "sync/align.h"

#include "base/memory.h"
#include "base/number.h"
#include "sync/curve.h"
#include "sync/dropout.h"

#include <math.h>

enum { ECHO_REACH_TICKS = 2 };

static const double JOINT_S = 0.03; /* by which an excerpt ends early, for an event right on the joint */
static const double LEAST_EXCERPT_S = 0.3; /* beside a dropout, less is a match by chance */
static const double CROSSFADE_S = 0.3;     /* a joint may be smeared over this */
static const double LEAST_ENDING_S = 0.5;  /* of clear sound, for a changed ending to be an edit */
static const double ECHO_REACH_S = 0.009;  /* where the tempo keeps changing */
static const float ECHO_SHARE = 0.7F;      /* of the usual likeness */

typedef struct namer {
    rp_alignment *alignment; /* is given the excerpts that remain */
    const rp_pair *pair;
    double silenced_s, replaced_s; /* since the last of them */
} namer;

static double new_start_s(const rp_alignment *alignment, const rp_excerpt *excerpt)
{
    return rp_alignment_time_s(alignment, excerpt, excerpt->start_s);
}

static double new_end_s(const rp_alignment *alignment, const rp_excerpt *excerpt)
{
    return rp_alignment_time_s(alignment, excerpt, excerpt->end_s);
}

/* For a dropout that lies between two old times. */
static bool add_dropout(namer *names, rp_old_span lost, double shift_s, rp_error *err)
{
    bool is_silent = names->replaced_s == 0;
    rp_audio_edit edit = {is_silent ? RP_PASSAGE_SILENCED : RP_PASSAGE_REPLACED,
                          lost.start_s > 0 ? lost.start_s + JOINT_S : 0, lost.end_s - lost.start_s, shift_s};
    return RP_APPEND(&names->alignment->edits, edit, err) &&
           (is_silent || RP_APPEND(&names->alignment->doubts, lost, err));
}

static bool name_joint(namer *names, const rp_excerpt *before, const rp_excerpt *after, rp_error *err)
{
    rp_alignment *alignment = names->alignment;
    double shift_s = rp_alignment_time_s(alignment, after, before->end_s) - new_end_s(alignment, before);
    double old_gap_s = after->start_s - before->end_s;
    double dropped_s = names->silenced_s + names->replaced_s;
    if (old_gap_s > 0 && dropped_s > (before->map == after->map ? 0 : CROSSFADE_S))
        return add_dropout(names, (rp_old_span){before->end_s, after->start_s}, shift_s, err);
    rp_audio_edit_kind kind = shift_s < 0                ? RP_PASSAGE_CUT
                              : old_gap_s < -shift_s / 2 ? RP_PASSAGE_REPEATED
                                                         : RP_PASSAGE_ADDED;
    return RP_APPEND(&alignment->edits,
                     ((rp_audio_edit){kind, before->end_s + JOINT_S, fabs(shift_s), shift_s}), err);
}

static bool keep(namer *names, rp_excerpt excerpt, rp_error *err)
{
    rp_alignment *alignment = names->alignment;
    bool ok = true;
    if (alignment->excerpts.count > 0)
        ok = name_joint(names, &alignment->excerpts.items[alignment->excerpts.count - 1], &excerpt, err);
    else if (names->silenced_s + names->replaced_s > 0)
        ok = add_dropout(names, (rp_old_span){0, excerpt.start_s}, 0, err);
    names->silenced_s = names->replaced_s = 0;
    return ok && RP_APPEND(&alignment->excerpts, excerpt, err);
}

static rp_echo echo_at(const rp_laid_excerpt *laid, const rp_pair *pair, long frame)
{
    const rp_frame_match *match = &laid->matches[frame - laid->frames.first];
    const double least = ECHO_SHARE * pair->usual.rhythm;
    if (rp_time_map_curves_at(laid->map, (double)frame * RP_FRAME_S)) {
        rp_match attack = rp_match_attack(pair, laid->map, frame);
        double error_s = attack.line.at.new_s - rp_time_map_new_s(laid->map, attack.line.at.old_s);
        return attack.rhythm > least && fabs(error_s) < ECHO_REACH_S ? RP_ECHO_HEARD : RP_ECHO_NONE;
    }
    if (match->rhythm > least ||
        rp_match_near(pair, rp_time_map_line_at(laid->map, (double)frame * RP_FRAME_S),
                      (rp_frames){frame - 1, frame + 2}, ECHO_REACH_TICKS)
                .rhythm > least)
        return RP_ECHO_HEARD;
    return match->louder_db > 0 ? RP_ECHO_MASKED : RP_ECHO_NONE;
}

static void note_echoes(rp_alignment *alignment, const rp_laid_excerpt *laid, const rp_pair *pair)
{
    for (long frame = laid->frames.first; frame < laid->frames.end; frame++) {
        if (alignment->echoes.items[frame] != RP_ECHO_HEARD)
            alignment->echoes.items[frame] = (uint8_t)echo_at(laid, pair, frame);
    }
}

/* Keeps what lies around the excerpt's dropouts. */
static bool divide(namer *names, rp_excerpt whole, rp_laid_excerpt laid, rp_error *err)
{
    laid.map = rp_alignment_map(names->alignment, &whole);
    laid.frames =
        rp_frames_within(names->pair, (rp_frames){rp_frame_at(whole.start_s), rp_frame_at(whole.end_s)});
    laid.matches = rp_match_frames(names->pair, laid.map, laid.frames, err);
    rp_dropouts dropouts = {0};
    bool ok = laid.matches && rp_dropouts_find(&dropouts, &laid, names->pair, err);
    if (ok)
        note_echoes(names->alignment, &laid, names->pair);
    rp_excerpt rest = whole;
    for (size_t i = 0; ok && i < dropouts.count; i++) {
        const rp_dropout *lost = &dropouts.items[i];
        /* The window that measures a frame reaches into the silence on both sides. */
        double blur = lost->is_silent ? 1 : 0;
        rp_excerpt part = {rest.start_s, ((double)lost->frames.first - 0.5 - blur) * RP_FRAME_S - JOINT_S,
                           whole.map};
        ok = part.end_s - part.start_s < LEAST_EXCERPT_S || keep(names, part, err);
        rest.start_s = fmin(whole.end_s, ((double)lost->frames.end - 0.5 + blur) * RP_FRAME_S - JOINT_S);
        *(lost->is_silent ? &names->silenced_s : &names->replaced_s) += rest.start_s - part.end_s;
    }
    ok =
        ok && ((dropouts.count > 0 && rest.end_s - rest.start_s < LEAST_EXCERPT_S) || keep(names, rest, err));
    free(dropouts.items);
    free(laid.matches);
    return ok;
}

static double clear_seconds_from(const rp_envelope *envelope, double from_s, double moment_s)
{
    size_t first = (size_t)rp_clamp(from_s / moment_s, 0, (double)envelope->count);
    return (double)rp_envelope_count_clear(envelope, (rp_moment_range){first, envelope->count}) * moment_s;
}

static bool name_ending(namer *names, rp_error *err)
{
    rp_alignment *alignment = names->alignment;
    const rp_excerpt *last = &alignment->excerpts.items[alignment->excerpts.count - 1];
    if (names->silenced_s + names->replaced_s > 0)
        return add_dropout(names, (rp_old_span){last->end_s, alignment->old_duration_s}, 0, err);
    double end_s = new_end_s(alignment, last), shift_s = new_start_s(alignment, last) - last->start_s;
    double lost_s = alignment->old_duration_s - last->end_s, gained_s = alignment->new_duration_s - end_s;
    /* Music that moves within a file of fixed length loses or gains an end. That is one cause, the shift. */
    if (alignment->excerpts.count == 1 && fabs(lost_s - gained_s - shift_s) < 2 * RP_FRAME_S)
        return true;
    bool has_lost = clear_seconds_from(names->pair->print, last->end_s, RP_FRAME_S) > LEAST_ENDING_S;
    bool has_gained = clear_seconds_from(names->pair->sound, end_s, RP_TICK_S) > LEAST_ENDING_S;
    rp_audio_edit edit = {has_lost ? RP_PASSAGE_CUT : RP_PASSAGE_ADDED, last->end_s,
                          has_lost ? lost_s : gained_s, 0};
    return !(has_lost || has_gained) || RP_APPEND(&alignment->edits, edit, err);
}

bool rp_edits_name(rp_alignment *alignment, const rp_pair *pair, rp_error *err)
{
    rp_excerpt *wholes = alignment->excerpts.items;
    size_t count = alignment->excerpts.count;
    alignment->excerpts.items = NULL;
    alignment->excerpts.count = alignment->excerpts.capacity = 0;
    alignment->echoes.items = rp_alloc(pair->print->count, sizeof *alignment->echoes.items, err);
    bool ok = alignment->echoes.items;
    alignment->echoes.count = ok ? pair->print->count : 0;
    namer names = {.alignment = alignment, .pair = pair};
    for (size_t i = 0; ok && i < count; i++)
        ok = divide(&names, wholes[i], (rp_laid_excerpt){.opens = i == 0, .closes = i + 1 == count}, err);
    free(wholes);
    return ok && (alignment->excerpts.count == 0 || name_ending(&names, err));
}
