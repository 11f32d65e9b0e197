# Writes hook_image.c, which holds the library at `path` as mr_asset_hook.
set(name hook)
file(SIZE "${path}" size)
file(SHA1 "${path}" hash)
file(READ "${template}" text)
string(CONFIGURE "${text}" text @ONLY)
file(WRITE hook_image.c "${text}const char mr_hook_hash[] = \"${hash}\";\n")
