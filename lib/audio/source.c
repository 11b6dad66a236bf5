/* source.c - a range of a file's bytes with its own read position. */
#include "audio/source.h"

#include "base/escape.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool rp_source_init(rp_source *source, rp_input *input, rp_error *err)
{
    if (!rp_input_spool(input, err))
        return false;
    *source =
        (rp_source){.name = input->name, .path = input->path, .fd = input->fd, .size = input->size_bytes};
    rp_source_select(source, 0, source->size);
    errno = 0;
    return true;
}

void rp_source_select(rp_source *source, int64_t start, int64_t end)
{
    source->start = start;
    source->end = end;
    source->at = start;
}

static size_t read_file(rp_source *source, int64_t offset, unsigned char *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t got = pread(source->fd, bytes + done, size - done, (off_t)(offset + (int64_t)done));
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            source->error_number = errno;
        if (got <= 0)
            break;
        done += (size_t)got;
    }
    return done;
}

static size_t read_cached(rp_source *source, int64_t offset, unsigned char *bytes, size_t size)
{
    if (size >= sizeof source->cache)
        return read_file(source, offset, bytes, size);
    if (offset < source->cache_at ||
        offset + (int64_t)size > source->cache_at + (int64_t)source->cache_size) {
        source->cache_at = offset;
        source->cache_size = read_file(source, offset, source->cache, sizeof source->cache);
    }
    size_t skipped = (size_t)(offset - source->cache_at);
    if (size > source->cache_size - skipped)
        size = source->cache_size - skipped;
    memcpy(bytes, source->cache + skipped, size);
    return size;
}

size_t rp_source_read(rp_source *source, void *bytes, size_t size)
{
    if (source->at >= source->end)
        return 0;
    if (size > (uint64_t)(source->end - source->at))
        size = (size_t)(source->end - source->at);
    size = read_cached(source, source->at, bytes, size);
    source->at += (int64_t)size;
    return size;
}

size_t rp_source_peek(rp_source *source, int64_t offset, void *bytes, size_t size)
{
    size_t got = offset >= 0 && offset < source->size ? read_cached(source, offset, bytes, size) : 0;
    memset((unsigned char *)bytes + got, 0, size - got);
    return got;
}

int64_t rp_source_seek(rp_source *source, int64_t offset, int whence)
{
    int64_t from = source->start;
    if (whence == SEEK_CUR)
        from = source->at;
    else if (whence == SEEK_END)
        from = source->end;
    if (offset < source->start - from || offset > INT64_MAX - from)
        return -1;
    source->at = from + offset;
    return source->at - source->start;
}

bool rp_source_has(rp_source *source, int64_t offset, const char *text)
{
    char found[32];
    size_t length = strlen(text);
    return length <= sizeof found && rp_source_peek(source, offset, found, length) == length &&
           memcmp(found, text, length) == 0;
}

int64_t rp_source_skip_padding(rp_source *source, int64_t offset)
{
    enum {
        ID3V1_SIZE = 128,
        ID3V2_HEADER = 10,
        ID3V2_HAS_FOOTER = 0x10,
        APE_HEADER = 32,
        APE_IS_HEADER = 0x20
    };
    for (unsigned char head[APE_HEADER]; rp_source_peek(source, offset, head, sizeof head) > 0;) {
        if (memcmp(head, "ID3", 3) == 0 && head[3] <= 4 && (head[6] | head[7] | head[8] | head[9]) < 0x80)
            offset += (head[6] << 21 | head[7] << 14 | head[8] << 7 | head[9]) +
                      ((head[5] & ID3V2_HAS_FOOTER) ? 2 * ID3V2_HEADER : ID3V2_HEADER);
        else if (memcmp(head, "APETAGEX", 8) == 0 && (head[23] & APE_IS_HEADER))
            offset += APE_HEADER + (head[12] | head[13] << 8 | head[14] << 16 | (int64_t)head[15] << 24);
        else if (memcmp(head, "TAG", 3) == 0 || head[0] == 0)
            offset += head[0] ? ID3V1_SIZE : 1;
        else
            break;
    }
    return offset;
}

bool rp_source_check(const rp_source *source, rp_error *err)
{
    if (source->error_number == 0)
        return true;
    return rp_fail(err, "%s: cannot read: %s", source->name, strerror(source->error_number));
}

bool rp_source_is_to_blame(const rp_source *source, rp_error *err)
{
    return errno == ENOMEM ? rp_fail_memory(err) : rp_source_check(source, err);
}

/* Ends the message in *err with the ffmpeg command that rewrites the file. */
static bool fail_with_command(const rp_source *source, rp_error *err)
{
    rp_error fault = *err;
    rp_text path = {0};
    rp_escape_shell_path(&path, source->path ? source->path : "FILE");
    if (rp_source_is_to_blame(source, err) && rp_text_ok(&path, err))
        rp_error_set(err, "%s: %s: ffmpeg -i %s converted.flac", source->name, fault.message, path.bytes);
    rp_text_clear(&path);
    return false;
}

bool rp_source_fail_broken(const rp_source *source, rp_error *err, const char *format, ...)
{
    char fault[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    rp_error_set(err, "%s; get a whole copy, or keep what is left with", fault);
    return fail_with_command(source, err);
}

bool rp_source_fail_mixed(const rp_source *source, rp_error *err)
{
    rp_error_set(err, "has parts that differ in rate, channels or header; make it one piece with");
    return fail_with_command(source, err);
}

void rp_source_warn(const rp_source *source, const char *words)
{
    rp_error warning;
    rp_error_set(&warning, "%s", words);
    fail_with_command(source, &warning);
    rp_input_warn(warning.message);
}
