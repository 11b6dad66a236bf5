/* import_score.c - a file that is read for its tempo map. */
#include "base/input.h"
#include "base/path.h"
#include "charts/import.h"
#include "level/paths.h"

#include <stdlib.h>

bool rp_import_score(rp_level *score, const char *path, const char *encoding_name, rp_error *err)
{
    rp_text bytes = {0};
    rp_import import = {0};
    rp_import_config config = rp_import_defaults();
    config.encoding = encoding_name;
    char *folder = rp_level_folder_of(path, NULL, err);
    config.folder = folder;
    config.name = rp_path_is_stream(path) ? NULL : rp_path_name(path);
    bool ok = folder && rp_file_read(path, &bytes, err) &&
              ((rp_import_run(&import, score, &bytes, &config, err) &&
                (score->tempo.count ||
                 rp_fail(err, "has no tempo map, expected MIDI, a chart or a list of beats"))) ||
               rp_fail_in(err, "%s", rp_path_is_stream(path) ? "stdin" : path));
    rp_import_clear(&import);
    rp_text_clear(&bytes);
    free(folder);
    return ok;
}
