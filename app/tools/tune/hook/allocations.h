/* Tracks the memory that the program has allocated through CUDA. Thread-safe. */
#ifndef MR_APP_TOOLS_TUNE_HOOK_ALLOCATIONS_H
#define MR_APP_TOOLS_TUNE_HOOK_ALLOCATIONS_H

#include "app/tools/tune/hook/call.h"

extern const struct mr_watcher mr_allocation_watchers[];

/* Adds an allocation, in place of any that overlap it. */
void mr_allocations_add(uint64_t address, uint64_t bytes);

/* The start of the allocation that holds the address, or 0. */
uint64_t mr_allocations_start_of(uint64_t address);

/* Visits the allocations by address. `visit` must not call any of these functions. */
void mr_allocations_each(void (*visit)(void *context, uint64_t address, uint64_t bytes),
                         void *context);

#endif
