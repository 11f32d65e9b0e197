/*
 * Built as libnvidia-ml.so.1 for test_nvml, with an older driver's names. A card's "bus id" is its
 * throttle reasons in hexadecimal; "mute" will not give them, and any other word is no card.
 */
#include <stdlib.h>
#include <string.h>

enum { SUCCESS = 0, UNINITIALIZED = 1, NOT_SUPPORTED = 3, NOT_FOUND = 6 };

int nvmlInit_v2(void);
int nvmlDeviceGetHandleByPciBusId_v2(const char *id, const void **card);
int nvmlDeviceGetCurrentClocksThrottleReasons(const void *card, unsigned long long *bits);
int nvmlDeviceGetClockInfo(const void *card, int domain, unsigned *mhz);

static int status = UNINITIALIZED;

int nvmlInit_v2(void)
{
    return status = SUCCESS;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *id, const void **card)
{
    *card = id;
    return id[0] == '0' || strcmp(id, "mute") == 0 ? status : NOT_FOUND;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(const void *card, unsigned long long *bits)
{
    *bits = strtoull(card, NULL, 16);
    return strcmp(card, "mute") == 0 ? NOT_SUPPORTED : status;
}

int nvmlDeviceGetClockInfo(const void *card, int domain, unsigned *mhz)
{
    (void)card;
    *mhz = domain == 1 ? 1410 : 5001; /* domain 1 is the SMs' clock */
    return status;
}
