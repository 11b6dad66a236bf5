#include "base/utf8.h"

#include "base/library.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <uchardet.h>
#include <unistr.h>

/* Loaded when it is needed, since it brings the C++ library, which would slow every start. */
#define UCHARDET(library, name) RP_CALL(library, uchardet_##name)

/* uchardet passes over Japanese and Korean of under five characters, and a chart may hold just one name. So
 * it is shown a short text several times. */
enum { SAMPLE_BYTES = 1 << 18, SHORT_TEXT_PASSES = 5 };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

size_t rp_utf8_next(const char *string, uint32_t *code_point)
{
    int length = u8_strmbtouc(code_point, (const uint8_t *)string);
    return length < 0 ? 0 : length == 0 ? 1 : (size_t)length;
}

/* Up to the first NUL or fault. */
static size_t valid_length(const char *string)
{
    size_t length = strlen(string);
    const uint8_t *fault = u8_check((const uint8_t *)string, length);
    return fault ? (size_t)((const char *)fault - string) : length;
}

bool rp_utf8_valid(const char *string)
{
    return !string[valid_length(string)];
}

/* Leaves "" if uchardet cannot tell. */
static bool detect(const char *bytes, size_t length, char *name, size_t size, rp_error *err)
{
    void *library = dlopen(RP_LIBRARY_UCHARDET, RTLD_NOW);
    if (!library)
        return rp_fail(err, "is not UTF-8, and telling its encoding needs %s", dlerror());
    uchardet_t detector = UCHARDET(library, new)();
    int failed = 0;
    for (int pass = length < SAMPLE_BYTES ? SHORT_TEXT_PASSES : 1; pass > 0 && !failed; pass--)
        failed =
            UCHARDET(library, handle_data)(detector, bytes, length < SAMPLE_BYTES ? length : SAMPLE_BYTES);
    UCHARDET(library, data_end)(detector);
    snprintf(name, size, "%s", UCHARDET(library, get_charset)(detector));
    UCHARDET(library, delete)(detector);
    return !failed || rp_fail_memory(err);
}

/* Files that go by these names come from Windows. iconv's own Shift-JIS would turn \ into a yen sign. */
static const char *as_on_windows(const char *name)
{
    bool is_korean = strcasecmp(name, "EUC-KR") == 0 || strcasecmp(name, "UHC") == 0;
    return strcasecmp(name, "SHIFT_JIS") == 0 ? "CP932" : is_korean ? "CP949" : name;
}

static size_t line_at(const char *text, size_t offset)
{
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static bool convert(rp_text *text, const char *name, rp_error *err)
{
    iconv_t converter = iconv_open("UTF-8", as_on_windows(name));
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? rp_fail_memory(err)
                               : rp_fail(err, "the encoding \"%.60s\" is unknown: iconv -l lists them", name);
    rp_text decoded = {0};
    char *from = text->bytes;
    size_t left = text->length;
    for (bool goes_on = true; goes_on && left;) {
        char block[4096], *to = block;
        size_t room = sizeof block;
        goes_on = iconv(converter, &from, &left, &to, &room) != (size_t)-1 || errno == E2BIG;
        rp_text_add_bytes(&decoded, block, sizeof block - room);
    }
    iconv_close(converter);
    const char *result = rp_text_string(&decoded);
    size_t valid = valid_length(result);
    bool ok = rp_text_ok(&decoded, err) &&
              ((!left && valid == decoded.length) ||
               rp_fail(err, "line %zu has the byte 0x%02X, expected text in %.60s", line_at(result, valid),
                       (unsigned char)(valid < decoded.length ? result[valid] : *from), name));
    rp_text_clear(ok ? text : &decoded);
    if (ok)
        *text = decoded;
    return ok;
}

static bool convert_as_detected(rp_text *text, size_t valid, rp_encoding *encoding, rp_error *err)
{
    char name[sizeof encoding->guess];
    size_t start = valid < SAMPLE_BYTES / 2 ? 0 : valid;
    if (!detect(text->bytes + start, text->length - start, name, sizeof name, err))
        return false;
    err->out_of_memory = false;
    if (!*name || !convert(text, name, err))
        return !err->out_of_memory &&
               rp_fail(err,
                       "line %zu has the byte 0x%02X, expected text in a known encoding: save it as UTF-8%s",
                       line_at(text->bytes, valid), (unsigned char)text->bytes[valid],
                       encoding ? ", or give --encoding, such as CP1252, CP932, CP949 or UTF-16LE" : "");
    if (encoding && strncmp(name, "UTF", 3) != 0)
        memcpy(encoding->guess, name, sizeof name);
    return true;
}

bool rp_text_decode(rp_text *text, rp_encoding *encoding, rp_error *err)
{
    const char *name = encoding ? encoding->name : NULL;
    size_t valid = valid_length(rp_text_string(text));
    bool is_ready = valid == text->length && (!name || strcasecmp(name, "UTF-8") == 0);
    if (!is_ready && !(name ? convert(text, name, err) : convert_as_detected(text, valid, encoding, err)))
        return false;
    size_t mark = sizeof BYTE_ORDER_MARK - 1;
    if (strncmp(rp_text_string(text), BYTE_ORDER_MARK, mark) == 0) {
        text->length -= mark;
        memmove(text->bytes, text->bytes + mark, text->length + 1);
    }
    return true;
}
