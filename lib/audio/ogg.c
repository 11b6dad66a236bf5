/* ogg.c - count the pages of an Ogg stream. libsndfile passes over lost ones, which shifts all that follows,
 * and stops after the first stream of a chain. */
#include "audio/decoder.h"

#include <inttypes.h>
#include <ogg/ogg.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 1 << 16 };

/* Moves *at past the next sound page, and so past any padding or spoilt page before it. */
static bool next_page(rp_source *source, ogg_sync_state *sync, ogg_page *page, int64_t *at)
{
    for (;;) {
        long step = ogg_sync_pageseek(sync, page);
        *at += labs(step);
        if (step > 0)
            return true;
        char *block = step < 0 ? NULL : ogg_sync_buffer(sync, BLOCK_BYTES);
        size_t size = block ? rp_source_read(source, block, BLOCK_BYTES) : 0;
        if (step == 0 && size == 0)
            return false;
        ogg_sync_wrote(sync, (long)size);
    }
}

bool rp_ogg_select_link(rp_source *source, int64_t start, int64_t *next, rp_error *err)
{
    ogg_sync_state sync = {0};
    ogg_page page;
    int64_t at = start, end = start;
    long count = 0, number = 0, serial = 0;
    bool has_ended = false, has_hole = false;
    rp_source_select(source, start, source->size);
    *next = source->size;
    while (!has_hole && next_page(source, &sync, &page, &at)) {
        if (count++ == 0) {
            serial = ogg_page_serialno(&page);
        } else if (ogg_page_bos(&page)) {
            *next = count == 2 ? start : at - page.header_len - page.body_len;
            break;
        } else {
            has_hole =
                ogg_page_serialno(&page) != serial || (!has_ended && ogg_page_pageno(&page) != number + 1);
        }
        number = ogg_page_pageno(&page);
        end = has_ended ? end : at; /* some encoders add stray pages */
        has_ended |= ogg_page_eos(&page) != 0;
    }
    ogg_sync_clear(&sync);
    rp_source_select(source, start, end);
    if (has_hole)
        return rp_source_fail_broken(source, err, "is damaged: Ogg pages are missing before byte %" PRId64,
                                     at);
    return has_ended || *next < source->size || rp_source_skip_padding(source, end) >= source->size ||
           rp_source_fail_broken(source, err, "is cut short or damaged in the Ogg page at byte %" PRId64,
                                 end);
}
