#include "transport/latency.h"

#include "base/input.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/output.h"
#include "base/path.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* Gives NULL for a user with no home. */
static bool find_file(char **path, rp_error *err)
{
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    *path = NULL;
    if (config && *config)
        *path = rp_format(err, "%s/rptools/latency", config);
    else if (home && *home)
        *path = rp_format(err, "%s/.config/rptools/latency", home);
    else
        return true;
    return *path != NULL;
}

static bool parse(rp_text *text, double *latency_ms, rp_error *err)
{
    while (text->length > 0 && strchr("\r\n", text->bytes[text->length - 1]))
        rp_text_truncate(text, text->length - 1);
    if (!rp_number_parse(rp_text_string(text), latency_ms, err))
        return false;
    return fabs(*latency_ms) <= RP_MAX_LATENCY_MS ||
           rp_fail(err, "%g, expected %d to %d", *latency_ms, -RP_MAX_LATENCY_MS, RP_MAX_LATENCY_MS);
}

bool rp_latency_load(double *latency_ms, rp_error *err)
{
    char *path;
    rp_text text = {0};
    *latency_ms = NAN;
    bool ok = find_file(&path, err);
    if (path && rp_path_is_file(path))
        ok = rp_file_read_text(path, &text, NULL, err) &&
             (parse(&text, latency_ms, err) ||
              rp_fail_in(err, "%s must hold the latency in milliseconds, or be removed", path));
    rp_text_clear(&text);
    free(path);
    return ok;
}

static bool make_folders(char *path, rp_error *err)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST)
            return rp_fail_errno(err, "cannot make the folder %s", path);
        *slash = '/';
    }
    return true;
}

bool rp_latency_save(double latency_ms, rp_error *err)
{
    char *path;
    rp_text text = {0};
    rp_text_printf(&text, "%s\n", rp_decimal(latency_ms, 1).text);
    bool ok = find_file(&path, err) &&
              (path || rp_fail(err, "nowhere to keep the latency; set HOME or XDG_CONFIG_HOME")) &&
              make_folders(path, err) && rp_file_write(path, &text, err);
    rp_text_clear(&text);
    free(path);
    return ok;
}
