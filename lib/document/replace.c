#include "document/replace.h"

#include "base/output.h"
#include "base/path.h"
#include "document/document.h"
#include "document/work.h"
#include "level/mark.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT_KEY "\"format\""
#define FORMAT_VALUE "\"rp-level\""
#define UNREAD ", and may not have been read: make it the input, give the result another name, or %s"

/* The level that is to be replaced. All 0 if the file is absent, or something else. */
typedef struct old_file {
    rp_text text;
    uint32_t version;
    rp_origin_note note;
    struct timespec modified;
} old_file;

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

bool rp_level_recognize(const rp_text *text)
{
    for (const char *at = rp_text_string(text); (at = strstr(at, FORMAT_KEY));) {
        at = skip_space(at + strlen(FORMAT_KEY));
        if (*at == ':' && strncmp(skip_space(at + 1), FORMAT_VALUE, strlen(FORMAT_VALUE)) == 0)
            return true;
    }
    return false;
}

static bool read_old(old_file *old, const char *path, rp_error *err)
{
    rp_input input;
    struct stat status;
    if (!rp_path_is_file(path))
        return true;
    if (!rp_input_inspect(&input, path, err))
        return false;
    bool may_be_level = input.size_bytes <= (int64_t)RP_MAX_TEXT_BYTES &&
                        (rp_input_is_json(&input) || strstr(input.head, FORMAT_VALUE) ||
                         strncmp(input.head, "<<<<<<<", strlen("<<<<<<<")) == 0);
    bool ok = !may_be_level || rp_input_read(&input, &old->text, err);
    if (ok && !rp_text_decode(&old->text, NULL, err))
        ok = !err->out_of_memory; /* it may still be a level, though a damaged one */
    if (ok && rp_level_recognize(&old->text) && fstat(input.fd, &status) == 0) {
        old->version = rp_origin_version(&old->text);
        old->note = rp_origin_note_read(input.fd);
        old->modified = status.st_mtim;
    }
    rp_input_close(&input);
    return ok;
}

bool rp_level_is_at(const char *path, bool *is_level, rp_error *err)
{
    old_file old = {0};
    bool ok = read_old(&old, path, err);
    *is_level = old.version != 0;
    rp_text_clear(&old.text);
    return ok;
}

static bool was_read(const rp_origin *origin, const old_file *old)
{
    return old->version && (origin->version == old->version || origin->parent == old->version);
}

static bool has_changed_meanwhile(const rp_replacement *job, const old_file *old)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    if (job->origin.kind == RP_ORIGIN_UNKNOWN)
        return rp_time_is_before(job->origin.since, old->modified) && !rp_time_is_before(now, old->modified);
    return job->origin.kind == RP_ORIGIN_FILE && job->origin.place == rp_origin_place(job->path);
}

static bool is_same_recording(const rp_recording *a, const rp_recording *b)
{
    return a->sha256.hex[0] && strcmp(a->sha256.hex, b->sha256.hex) == 0;
}

static bool is_same_song(const rp_recording *a, const rp_recording *b)
{
    return is_same_recording(a, b) ||
           strcmp(a->path ? a->path : a->sha256.hex, b->path ? b->path : b->sha256.hex) == 0;
}

static bool loses_declarations(const rp_level *old, const rp_level *level)
{
    static const char *const keys[] = {"types", "rules", "bodies", "weapons"};
    for (size_t i = 0; i < RP_COUNT(keys); i++)
        if (rp_object_count(rp_level_member(old, keys[i])) && !rp_level_member(level, keys[i]))
            return true;
    return false;
}

static bool had_work(const rp_origin_note *note, uint32_t work)
{
    for (size_t i = 0; i < RP_COUNT(note->past_work); i++)
        if (note->past_work[i] == work)
            return true;
    return work == note->work || work == RP_NO_WORK;
}

static bool is_emptied(const rp_work_tally *old)
{
    return !old->designed_found && !old->generated_found;
}

/* Whether a level from another program is the file filtered, rather than a rebuild or an older copy. Those
 * bring events that the file lacks, or take the designer's back to what they once were. */
static bool looks_filtered(const rp_origin *origin, const rp_origin_note *note, const rp_work_tally *old,
                           const rp_work_tally *now)
{
    bool brings = now->designed_missing || now->generated_missing;
    bool may_be_copy = origin->is_verbatim || origin->version == note->source;
    if (old->designed_missing && (brings || (may_be_copy && !note->version)))
        return false;
    /* Seldom does an older state lack just one event, or a part of the generated ones. */
    bool is_cut = old->generated_missing ? old->generated_found : old->changed == 1 && !is_emptied(old);
    return !old->changed || (is_cut && !brings && !may_be_copy) || !had_work(note, now->found_work);
}

typedef enum outcome {
    OUTCOME_EDITED,     /* the old level in a new state */
    OUTCOME_MADE,       /* a fresh start */
    OUTCOME_DRAFT_KEPT, /* the same, but with the old level's generated events */
} outcome;

static bool weigh_loss(const rp_replacement *job, const rp_origin_note *note, const rp_level *old_level,
                       outcome *result, rp_error *err)
{
    const rp_level *level = job->level;
    rp_work_tally old, now;
    if (!rp_work_tally_in(&old, old_level, level, err) || !rp_work_tally_in(&now, level, old_level, err))
        return false;
    bool has_same_song = is_same_song(&old_level->audio, &level->audio);
    bool is_untouched = note->work == rp_work_hash(old_level);
    bool is_rebuild = is_untouched && note->recipe && note->recipe == job->origin.recipe;
    if (job->origin.kind == RP_ORIGIN_UNKNOWN) {
        if ((has_same_song || !is_emptied(&old)) && looks_filtered(&job->origin, note, &old, &now))
            return true;
        /* Its recipe is that of the last tool alone, which says little. */
        is_rebuild = is_rebuild && has_same_song && (now.designed_found || now.designed_missing);
    }
    *result = OUTCOME_MADE;
    if (is_rebuild)
        return true;
    /* One copy of a level may give way to another, in which the same events stand elsewhere. */
    bool is_copy = job->origin.kind == RP_ORIGIN_FILE && (!note->version || is_untouched);
    if (is_copy ? old.designed_missing : old.changed)
        return rp_fail(err, "%s has a designer's events that the result lacks (%zu, first %s)" UNREAD,
                       job->path, old.changed, old.first, job->remedy);
    bool loses_more = loses_declarations(old_level, level);
    if (now.generated_found || now.generated_missing || !(old.generated_missing || loses_more))
        return true;
    /* With no note, a new analysis may be a slip, or the first step of the script that made the file. */
    bool is_analysis = job->origin.kind == RP_ORIGIN_NEW && level->tempo.count && !level->events.count;
    if (!is_analysis || note->version || !has_same_song || loses_more)
        return rp_fail(err, "%s has events or declarations that the result lacks" UNREAD, job->path,
                       job->remedy);
    if (is_same_recording(&old_level->audio, &level->audio))
        *result = OUTCOME_DRAFT_KEPT;
    return true;
}

/* The draft's events keep their times, whatever the new level's grid. */
static bool write_with_draft(rp_text *document, const rp_level *level, rp_level *draft, rp_error *err)
{
    rp_level joined = rp_level_empty();
    rp_tempo_map tempo = {0};
    const rp_value *recipe = rp_level_member(draft, "recipe");
    bool ok = rp_tempo_copy(&tempo, &level->tempo, err) && rp_level_renumber(draft, &tempo, err) &&
              rp_level_copy(&joined, level, err) &&
              (!recipe || rp_level_set_member(&joined, "recipe", rp_value_clone(recipe), err)) &&
              rp_events_add_copies(&joined.events, &draft->events, err) &&
              rp_level_follow_anchors(&joined, err);
    if (ok)
        rp_level_write(document, &joined);
    rp_tempo_clear(&tempo);
    rp_level_clear(&joined);
    return ok && rp_text_ok(document, err);
}

static bool expect_no_loss(const rp_replacement *job, const old_file *old, outcome *result, rp_text *amended,
                           rp_error *err)
{
    if (has_changed_meanwhile(job, old))
        return rp_fail(err,
                       "%s has changed since it was read, and that change would be lost: start again, or %s",
                       job->path, job->remedy);
    rp_level old_level;
    err->out_of_memory = false;
    if (!rp_level_parse(&old_level, old->text.bytes, old->text.length, err))
        return !err->out_of_memory &&
               (job->origin.kind == RP_ORIGIN_UNKNOWN || /* only another program could have mended it */
                rp_fail(err,
                        "%s is a level that cannot be read, and would be overwritten: see what "
                        "rp-validate says of it, give the result another name, or %s",
                        job->path, job->remedy));
    bool ok = weigh_loss(job, &old->note, &old_level, result, err) &&
              (*result != OUTCOME_DRAFT_KEPT || write_with_draft(amended, job->level, &old_level, err));
    rp_level_clear(&old_level);
    return ok;
}

static rp_origin_note next_note(const rp_replacement *job, rp_origin_note note, outcome result,
                                const rp_text *document)
{
    uint32_t work = job->level ? rp_work_hash(job->level) : note.past_work[0];
    if (result != OUTCOME_EDITED)
        note = (rp_origin_note){.recipe = job->origin.recipe, .source = job->origin.version, .work = work};
    if (work != note.past_work[0])
        memmove(note.past_work + 1, note.past_work, sizeof note.past_work - sizeof work);
    note.past_work[0] = work;
    note.version = rp_origin_version(document);
    note.parent = job->origin.version;
    return note;
}

/* Decides, and writes the file with its note. */
static bool write_file(rp_replacement *job, const old_file *old, const rp_text *document, rp_output *output,
                       rp_error *err)
{
    bool is_read = was_read(&job->origin, old);
    bool is_harmless =
        is_read || !old->version || job->overwrites || strcmp(old->text.bytes, document->bytes) == 0;
    outcome result =
        is_read || (old->version && job->origin.kind == RP_ORIGIN_UNKNOWN) ? OUTCOME_EDITED : OUTCOME_MADE;
    rp_replacement whole = *job;
    rp_level parsed = rp_level_empty();
    rp_text amended = {0};
    if (!job->level && !is_read)
        whole.level = &parsed;
    bool ok = (whole.level != &parsed || rp_level_parse(&parsed, document->bytes, document->length, err)) &&
              (is_harmless || expect_no_loss(&whole, old, &result, &amended, err));
    job->kept_draft = result == OUTCOME_DRAFT_KEPT;
    document = job->kept_draft ? &amended : document;
    ok = ok && rp_output_add(output, document, err);
    if (ok)
        rp_origin_note_write(fileno(output->stream), next_note(&whole, old->note, result, document));
    rp_text_clear(&amended);
    rp_level_clear(&parsed);
    return ok;
}

/* The shell may have opened a file for it, which is then as new. */
static bool write_directly(rp_replacement *job, const rp_text *document, rp_output *output, rp_error *err)
{
    int fd = fileno(output->stream);
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        return write_file(job, &(old_file){0}, document, output, err);
    if (!rp_output_add(output, document, err))
        return false;
    rp_origin_send(&job->origin, fd);
    return true;
}

static bool write_beside(rp_replacement *job, const rp_text *document, rp_output *output, rp_error *err)
{
    rp_file_lock_take(&job->lock, job->path);
    output->must_be_new = !job->overwrites && !rp_path_is_file(job->path);
    output->is_dated_after = true;
    old_file old = {0};
    bool ok = read_old(&old, job->path, err) && write_file(job, &old, document, output, err);
    rp_text_clear(&old.text);
    return ok;
}

bool rp_level_replace(rp_replacement *job, const rp_text *document, rp_error *err)
{
    rp_output output = {0};
    bool ok = rp_text_ok(document, err) && rp_output_create(&output, job->path, err) &&
              (output.final_path ? write_beside(job, document, &output, err)
                                 : write_directly(job, document, &output, err)) &&
              rp_output_commit(&output, err);
    rp_output_discard(&output);
    rp_file_lock_release(&job->lock);
    return ok;
}
