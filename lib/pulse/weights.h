/* weights.h - weights.bin, which train/train.sh makes: the network's layers in order, as in layer.h. */
#ifndef RP_PULSE_WEIGHTS_H
#define RP_PULSE_WEIGHTS_H

extern const char rp_pulse_weights[];

#endif
