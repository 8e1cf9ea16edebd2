/* libFuzzer's entry points. $FUZZ_TARGET names the target, and $FUZZ_FOLDER is for its files. */
#include "tests/fuzz/targets.h"

static const fuzz_target *target = fuzz_targets;

int LLVMFuzzerInitialize([[maybe_unused]] int *count, [[maybe_unused]] char ***arguments)
{
    while (target->name && g_strcmp0(target->name, getenv("FUZZ_TARGET")) != 0)
        target++;
    fuzz_folder = getenv("FUZZ_FOLDER");
    if (!target->name || !fuzz_folder) {
        fputs("Set FUZZ_TARGET to a folder's name in tests/fuzz/inputs, and FUZZ_FOLDER.\n",
              stderr);
        exit(2);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    target->run((const char *)bytes, size);
    return 0;
}
