// What the headers ask of the compiler. Each extension has a standard path beside it, which
// SHALE_NO_EXTENSIONS chooses on any compiler.
#pragma once

// MSVC leaves __cplusplus at 1997 unless it is told otherwise.
#if __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#error "Shale needs C++20"
#endif
#if defined(_MSVC_TRADITIONAL) && _MSVC_TRADITIONAL
#error "Shale's macros need the standard preprocessor: compile with /Zc:preprocessor"
#endif

// As default arguments, the place of the call. clang 14 has no std::source_location.
#if (defined(__GNUC__) || defined(__clang__) || defined(_MSC_VER)) && !defined(SHALE_NO_EXTENSIONS)
#define SHALE_CALLER_FILE __builtin_FILE()
#define SHALE_CALLER_LINE __builtin_LINE()
#else
#include <source_location>
#define SHALE_CALLER_FILE std::source_location::current().file_name()
#define SHALE_CALLER_LINE static_cast<int>(std::source_location::current().line())
#endif

// Tells nested constructs' variables apart, only so that -Wshadow has nothing to say.
#if defined(__COUNTER__) && !defined(SHALE_NO_EXTENSIONS)
#define SHALE_COUNTER __COUNTER__
#else
#define SHALE_COUNTER __LINE__
#endif
