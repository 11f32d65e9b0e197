/* ptxas gives a kernel that takes a virtual function's address a copy of every such function. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_SASS_UNCALLED_CODE_H
#define MR_APP_TOOLS_TOOLCHAIN_SASS_UNCALLED_CODE_H

/*
 * Overwrites with spaces the subroutines in nvdisasm's listing that their kernel cannot call. A
 * kernel that calls through a pointer keeps them all.
 */
void mr_uncalled_code_erase(char *listing);

#endif
