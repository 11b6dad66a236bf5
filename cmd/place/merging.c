#include "place/merging.h"

#include "base/output.h"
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
              rp_level_load(&merge.ours, files.items[1], NULL, &err) &&
              rp_level_load(&merge.theirs, files.items[2], NULL, &err) && rp_merge_run(&merge, &err) &&
              write_as_it_is(&merge.result, output, &err);
    size_t conflict_count = ok ? rp_list_count(merge.conflicts) : 0;
    for (size_t i = 0; i < conflict_count; i++)
        rp_cli_remark("conflict in %s; kept %s", rp_value_text(rp_list_at(merge.conflicts, i)),
                      rp_merge_side_names[merge.preferred]);
    rp_merge_clear(&merge);
    return conflict_count && preferred < 0 ? RP_EXIT_FAILED : rp_cli_finish(ok, &err);
}
