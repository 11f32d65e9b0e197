/* The memory that the program has allocated through CUDA, and not yet freed. Any thread may call.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_ALLOCATIONS_H
#define MR_APP_TOOLS_TUNE_HOOK_ALLOCATIONS_H

#include "app/tools/tune/hook/hook_state.h"

bool mr_allocations_start(void);
void mr_allocations_note_call(uint32_t id, const struct mr_cupti_call *call);

/* In place of any that it overlaps. */
void mr_allocations_add(uint64_t address, uint64_t bytes);

bool mr_allocations_hold(uint64_t address);

/* In the order of their addresses. `visit` may call none of these functions. */
void mr_allocations_each(void (*visit)(void *context, uint64_t address, uint64_t bytes),
                         void *context);

#endif
