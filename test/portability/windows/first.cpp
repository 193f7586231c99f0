// <windows.h> before Shale, with all of its macros.
#include <windows.h>
// Microsoft's has these too, where MinGW's leaves them out of C++.
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char

#include "every_header.hpp"

#if !defined(min) || !defined(max) || !defined(near) || !defined(far) || !defined(interface) || \
    !defined(DrawState) || !defined(OPAQUE) || !defined(IN) || !defined(OUT) || !defined(ERROR)
#error "the macros of <windows.h> must outlast Shale's headers"
#endif

#define SHALE_USER user_after_windows
#include "user.inc"
