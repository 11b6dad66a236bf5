#include "model/readers.h"
#include "shatter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rp_error err = {0};
    rp_model model = {0};
    rp_text text = rp_fuzz_text(data, size);
    rp_reading reading = {.model = &model};
    if (rp_text_decode(&text, NULL, &err) && rp_obj_parse(&reading, rp_text_string(&text), &err))
        rp_fuzz_shatter(&model, size);
    rp_model_clear(&model);
    rp_text_clear(&text);
    return 0;
}
