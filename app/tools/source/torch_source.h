/*
 * Makes a source for PyTorch's load_inline compile without PyTorch, whose headers may be missing
 * and take long to compile. Only the host's code needs them, as a rule.
 */
#ifndef MR_APP_TOOLS_SOURCE_TORCH_SOURCE_H
#define MR_APP_TOOLS_SOURCE_TORCH_SOURCE_H

#include "app/tools/source/python_string.h"

/* Taking a template's address instantiates it. The arguments are a new number and the instance. */
#define MR_INSTANCE_FORMAT " extern \"C\" { __device__ auto *mr_instance_%zu = %s; } "

/*
 * Blanks the host's functions and PyTorch's #includes, and instantiates the templates that those
 * functions launched, with float for a dispatched type. The result is true if the device's code
 * needs PyTorch's headers itself; then they stay.
 */
bool mr_torch_source_trim(struct mr_python_string *string);

#endif
