#include "nn/battery/battery.h"

nn_remark nn_check_part(nn_family family, const nn_part *part)
{
    switch (family) {
    case NN_CELLS:
        return nn_check_cell(part->kind);
    case NN_SCORES:
        return nn_check_score(part->kind);
    case NN_NORMALIZERS:
        return nn_check_normalizer(part->kind);
    case NN_ENCODERS:
        return nn_check_encoder(part->kind);
    case NN_ARCHITECTURES:
        return nn_check_architecture(part->kind);
    case NN_OPTIMIZERS:
        return nn_check_optimizer(part->kind);
    default:
        return nn_check_search(part->kind);
    }
}
