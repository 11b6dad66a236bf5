/* A program that uses librp in its user's locale. Each pair of arguments is a call and what it is given. */
#include "api/rptools.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static rptools_level *level;
static rptools_error error = {"no such call, or out of memory"};

static rptools_level *load_as_text(const char *path)
{
    static char text[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    return rptools_load_text(text, length, NULL, &error);
}

static bool print(char *bytes, size_t length)
{
    bool ok = bytes && fwrite(bytes, 1, length, stdout) == length;
    free(bytes);
    return ok;
}

static void report(const rptools_finding *finding, void *context)
{
    (void)context;
    printf("%.1f %s %s\n", 0.5, finding->check, finding->message);
}

static bool start(const char *name, const char *path)
{
    level = strcmp(name, "song") == 0     ? rptools_from_song(path, &error)
            : strcmp(name, "import") == 0 ? rptools_import(path, -1, true, &error)
            : strcmp(name, "text") == 0   ? load_as_text(path)
                                          : rptools_load(path, &error);
    return level != NULL;
}

static bool call(const char *name, const char *word)
{
    if (strcmp(name, "generate") == 0)
        return rptools_generate(level, word, 7, &error);
    if (strcmp(name, "speed") == 0)
        return rptools_set_speed(level, strtod(word, NULL), &error);
    if (strcmp(name, "repair") == 0)
        return rptools_repair(level, word, &error) >= 0;
    if (strcmp(name, "restore") == 0)
        return rptools_restore(level, word, &error);
    if (strcmp(name, "drop") == 0)
        return rptools_drop(level, word, &error);
    if (strcmp(name, "into") == 0)
        return rptools_import_into(level, word, -1, false, &error);
    if (strcmp(name, "check") == 0)
        return rptools_validate_level(level, report, NULL, &error) >= 0;
    if (strcmp(name, "save") == 0)
        return rptools_save(level, word, &error);
    if (strcmp(name, "print") == 0) {
        char *text = rptools_save_text(level, word, &error);
        return print(text, text ? strlen(text) : 0);
    }
    size_t length = 0;
    char *bytes = strcmp(name, "export") == 0 ? rptools_export(level, word, "out", &length, &error) : NULL;
    return print(bytes, length);
}

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    bool ok = argc > 2 && start(argv[1], argv[2]);
    for (int i = 3; ok && i + 1 < argc; i += 2)
        ok = call(argv[i], argv[i + 1]);
    fputs(ok ? rptools_remarks(level) : error.message, stderr);
    rptools_free(level);
    return ok ? 0 : 2;
}
