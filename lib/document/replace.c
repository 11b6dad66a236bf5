#include "document/replace.h"

#include "base/output.h"
#include "base/path.h"
#include "document/document.h"
#include "document/work.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT_KEY "\"format\""
#define FORMAT_VALUE "\"rp-level\""
#define FIRST_EVENT "\n  \"events\": [\n" /* as rp_level_write opens a list that has any */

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

/* Events put into a level that came with none are no edit of another level's events. */
static rp_origin origin_of_result(rp_origin origin, const rp_text *document)
{
    bool is_filled = origin.had_no_events && strstr(rp_text_string(document), FIRST_EVENT);
    return origin.kind == RP_ORIGIN_UNKNOWN && is_filled ? (rp_origin){.recipe = origin.recipe} : origin;
}

static bool was_read(const rp_origin *origin, const old_file *old)
{
    return origin->kind == RP_ORIGIN_FILE && old->version &&
           (origin->version == old->version || origin->parent == old->version);
}

static bool has_changed_meanwhile(const rp_replacement *job, const old_file *old)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    if (job->origin.kind == RP_ORIGIN_UNKNOWN)
        return rp_time_is_before(job->origin.since, old->modified) && !rp_time_is_before(now, old->modified);
    return job->origin.kind == RP_ORIGIN_FILE && job->origin.place == rp_origin_place(job->path);
}

/* For a level from another program, of which nothing is known but its content. */
static bool looks_filtered(const rp_work_loss *loss, const rp_level *level)
{
    return 2 * loss->missing < loss->designed ||
           (loss->has_same_song &&
            (loss->shares_events || !level->events.count || loss->new_designed == loss->designed));
}

static bool weigh_loss(const rp_replacement *job, rp_origin_note note, const rp_level *old,
                       const rp_level *level, bool *is_edit, rp_error *err)
{
    rp_work_loss loss;
    uint32_t work;
    if (!rp_work_compare(&loss, old, level, err) || !rp_work_hash(&work, old, err))
        return false;
    *is_edit = job->origin.kind == RP_ORIGIN_UNKNOWN && looks_filtered(&loss, level);
    bool is_rebuild = note.recipe && note.recipe == job->origin.recipe && note.work == work;
    if (*is_edit || is_rebuild)
        return true;
    /* One copy of a level may give way to another, in which the same events stand elsewhere. */
    bool is_copy = job->origin.kind == RP_ORIGIN_FILE && (!note.version || note.work == work);
    if (is_copy ? loss.missing : loss.changed)
        return rp_fail(err,
                       "%s has a designer's events that the result lacks (%zu, first %s), and was not read: "
                       "make it the input, give the result another name, or %s",
                       job->path, loss.changed, loss.first, job->remedy);
    return !loss.loses_draft ||
           rp_fail(err,
                   "%s has events or declarations that the result lacks, and was not read: "
                   "make it the input, give the result another name, or %s",
                   job->path, job->remedy);
}

/* *is_edit tells a level that is taken for the old one in a new state from one that starts afresh. */
static bool expect_no_loss(const rp_replacement *job, const old_file *old, const rp_level *level,
                           bool *is_edit, rp_error *err)
{
    if (has_changed_meanwhile(job, old))
        return rp_fail(err,
                       "%s has changed since it was read, and that change would be lost: start again, or %s",
                       job->path, job->remedy);
    rp_level old_level;
    err->out_of_memory = false;
    bool ok = rp_level_parse(&old_level, old->text.bytes, old->text.length, err);
    bool is_damaged = !ok && !err->out_of_memory;
    ok = ok && weigh_loss(job, old->note, &old_level, level, is_edit, err);
    rp_level_clear(&old_level);
    if (!is_damaged)
        return ok;
    *is_edit = job->origin.kind == RP_ORIGIN_UNKNOWN; /* only another program could have mended it */
    return *is_edit || rp_fail(err,
                               "%s is a level that cannot be read, and would be overwritten: see what "
                               "rp-validate says of it, give the result another name, or %s",
                               job->path, job->remedy);
}

/* Decides, and gives the note for the new file. */
static bool judge(const rp_replacement *job, const old_file *old, const rp_text *document,
                  rp_origin_note *note, rp_error *err)
{
    *note = old->note;
    note->version = rp_origin_version(document);
    note->parent = job->origin.version;
    if (was_read(&job->origin, old))
        return true;
    bool is_edit = job->origin.kind == RP_ORIGIN_UNKNOWN;
    bool is_harmless = !old->version || job->overwrites || strcmp(old->text.bytes, document->bytes) == 0;
    if (is_harmless && is_edit)
        return true;
    rp_level parsed = rp_level_empty();
    const rp_level *level = job->level ? job->level : &parsed;
    bool ok = (job->level || rp_level_parse(&parsed, document->bytes, document->length, err)) &&
              (is_harmless || expect_no_loss(job, old, level, &is_edit, err));
    if (ok && !is_edit) {
        note->recipe = job->origin.recipe;
        ok = rp_work_hash(&note->work, level, err);
    }
    rp_level_clear(&parsed);
    return ok;
}

/* The shell may have opened a file for it, which is then as new. */
static bool write_directly(const rp_replacement *job, const rp_text *document, rp_output *output,
                           rp_error *err)
{
    int fd = fileno(output->stream);
    struct stat status;
    bool is_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    rp_origin_note note;
    if ((is_file && !judge(job, &(old_file){0}, document, &note, err)) ||
        !rp_output_add(output, document, err))
        return false;
    if (is_file)
        rp_origin_note_write(fd, note);
    else
        rp_origin_send(&job->origin, fd);
    return true;
}

static bool write_beside(rp_replacement *job, const rp_text *document, rp_output *output, rp_error *err)
{
    if (!rp_output_add(output, document, err))
        return false;
    rp_file_lock_take(&job->lock, job->path);
    output->must_be_new = !job->overwrites && !rp_path_is_file(job->path);
    output->is_dated_after = true;
    old_file old = {0};
    rp_origin_note note;
    bool ok = read_old(&old, job->path, err) && judge(job, &old, document, &note, err);
    if (ok)
        rp_origin_note_write(fileno(output->stream), note);
    rp_text_clear(&old.text);
    return ok;
}

bool rp_level_replace(rp_replacement *replacement, const rp_text *document, rp_error *err)
{
    rp_replacement job = *replacement;
    replacement->lock = (rp_file_lock){0};
    job.origin = origin_of_result(job.origin, document);
    rp_output output = {0};
    bool ok = rp_text_ok(document, err) && rp_output_create(&output, job.path, err) &&
              (output.final_path ? write_beside(&job, document, &output, err)
                                 : write_directly(&job, document, &output, err)) &&
              rp_output_commit(&output, err);
    rp_output_discard(&output);
    rp_file_lock_release(&job.lock);
    return ok;
}
