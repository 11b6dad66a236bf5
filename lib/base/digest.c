#include "base/digest.h"

#include "base/parallel.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>
#include <unistd.h>

static rp_digest finish(struct sha256_ctx *state)
{
    uint8_t raw[SHA256_DIGEST_SIZE];
    rp_digest digest = {0};
    sha256_digest(state, sizeof raw, raw);
    base16_encode_update(digest.hex, sizeof raw, raw);
    return digest;
}

rp_digest rp_digest_bytes(const void *bytes, size_t count)
{
    struct sha256_ctx state;
    sha256_init(&state);
    sha256_update(&state, count, bytes);
    return finish(&state);
}

bool rp_digest_input(const rp_input *input, rp_digest *digest, rp_error *err)
{
    struct sha256_ctx state;
    sha256_init(&state);
    uint8_t block[1 << 16];
    ssize_t count;
    for (off_t at = 0; (count = pread(input->fd, block, sizeof block, at)) > 0; at += count) {
        if (!rp_may_go_on(err))
            return false;
        sha256_update(&state, (size_t)count, block);
    }
    if (count < 0)
        return rp_fail_errno(err, "%s: cannot read", input->name);
    *digest = finish(&state);
    return true;
}

bool rp_digest_file(const char *path, rp_digest *digest, rp_error *err)
{
    rp_input input;
    bool ok = rp_input_open(&input, path, err) && rp_input_spool(&input, err) &&
              rp_digest_input(&input, digest, err);
    rp_input_close(&input);
    return ok;
}

bool rp_digest_of_lfs_pointer(const rp_input *input, rp_digest *digest)
{
    static const char opening[] = "version https://git-lfs.github.com/spec/";
    static const char label[] = "\noid sha256:";
    const size_t hex_length = sizeof digest->hex - 1;
    const char *line =
        strncmp(input->head, opening, strlen(opening)) == 0 ? strstr(input->head, label) : NULL;
    if (!line || strspn(line + strlen(label), "0123456789abcdef") != hex_length)
        return false;
    memcpy(digest->hex, line + strlen(label), hex_length);
    digest->hex[hex_length] = '\0';
    return true;
}
