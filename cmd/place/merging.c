#include "place/merging.h"

#include "base/output.h"
#include "base/parallel.h"
#include "cli/report.h"
#include "document/document.h"
#include "merge/merge.h"

static int preferred = -1;

const rp_option rp_merging_options[] = {
    RP_OPT_CHOICE("prefer", &preferred, rp_merge_side_names, "settle conflicts in favour of one side"),
    RP_OPT_END,
};

/* git gives an empty base for a file that both sides added. */
static bool load_base(rp_level *level, const char *path, rp_error *err)
{
    rp_input input;
    *level = rp_level_empty();
    bool ok =
        rp_input_open(&input, path, err) && (!input.head_length || rp_level_read(level, &input, NULL, err));
    rp_input_close(&input);
    return ok;
}

typedef struct side_load {
    rp_level *level;
    const char *path;
    bool ok;
    rp_error err;
} side_load;

static void load_side(void *sides, size_t index)
{
    side_load *side = (side_load *)sides + index;
    side->ok = rp_level_load(side->level, side->path, NULL, &side->err);
}

/* Both at once: reading is most of a long merge. */
static bool load_sides(rp_merge *merge, const char *ours, const char *theirs, rp_error *err)
{
    side_load sides[] = {{.level = &merge->ours, .path = ours}, {.level = &merge->theirs, .path = theirs}};
    rp_parallel_for(2, load_side, sides);
    *err = sides[sides[0].ok].err;
    return sides[0].ok && sides[1].ok;
}

/* Not rp_level_save: git's copies do not lie where the level does, so its paths must stay as they are. */
static bool write_as_it_is(const rp_level *level, const char *output, rp_error *err)
{
    rp_text text = {0};
    rp_level_write(&text, level);
    bool ok = rp_file_write(output, &text, err);
    rp_text_clear(&text);
    return ok;
}

int rp_merging_run(rp_words files, const char *output)
{
    if (files.count != 3)
        rp_cli_misuse("--merge takes three levels: BASE OURS THEIRS");
    rp_error err;
    rp_merge merge = {.preferred = preferred < 0 ? RP_MERGE_OURS : (rp_merge_side)preferred};
    bool ok = load_base(&merge.base, files.items[0], &err) &&
              load_sides(&merge, files.items[1], files.items[2], &err) && rp_merge_run(&merge, &err) &&
              write_as_it_is(&merge.result, output, &err);
    size_t conflict_count = ok ? rp_list_count(merge.conflicts) : 0;
    for (size_t i = 0; i < conflict_count; i++)
        rp_cli_remark("conflict in %s; kept %s", rp_value_text(rp_list_at(merge.conflicts, i)),
                      rp_merge_side_names[merge.preferred]);
    rp_merge_clear(&merge);
    return conflict_count && preferred < 0 ? RP_EXIT_FAILED : rp_cli_finish(ok, &err);
}
