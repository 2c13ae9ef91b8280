/* Included before every source of the sanitized build, so that the source cannot switch a check off.
   build.rs takes out the lines that would undo this. */

#define no_sanitize(...) __unused__
#define __no_sanitize__(...) __unused__
#define no_sanitize_address __unused__
#define __no_sanitize_address__ __unused__
#define no_address_safety_analysis __unused__
#define __no_address_safety_analysis__ __unused__
#define no_sanitize_undefined __unused__
#define __no_sanitize_undefined__ __unused__
#define disable_sanitizer_instrumentation __unused__
#define __disable_sanitizer_instrumentation__ __unused__

/* A program may define these, and they are then never called. */
#define __asan_default_options whymark_unused_asan_options
#define __asan_default_suppressions whymark_unused_asan_suppressions
#define __asan_on_error whymark_unused_asan_on_error
#define __ubsan_default_options whymark_unused_ubsan_options
#define __ubsan_on_report whymark_unused_ubsan_on_report

/* A program may call these, and they then do nothing. runtime.c defines the stand-ins. */
#define __asan_unpoison_memory_region whymark_ignore_region
#define __asan_set_error_report_callback whymark_ignore_callback
