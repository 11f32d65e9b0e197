/* Explains a device's ratio of FP32 to FP64 speed in a sentence, for `info` and the panel. */
#ifndef MR_APP_MEASURE_FP64_RATIO_H
#define MR_APP_MEASURE_FP64_RATIO_H

struct mr_ratio_sentence {
    char text[160];
};

struct mr_ratio_sentence mr_fp64_ratio_sentence(double ratio);

#endif
