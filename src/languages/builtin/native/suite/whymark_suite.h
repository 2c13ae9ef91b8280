/* What `turns.c` does for the adapter of each framework. */

#ifdef __cplusplus
extern "C" {
#endif

/* False when the framework is to run by itself, as `verify` has it do. */
int whymark_is_active(void);
/* The names of the tests to run, ending in a null pointer. It is itself null when all are run. */
const char *const *whymark_wanted(void);
int whymark_wants(const char *name);

/* What follows prepares or tears down the tests whose names begin with `prefix`. */
void whymark_open_scope(const char *prefix);
/* `function` is the name of the test's function, or else its line. */
void whymark_open_test(const char *name, const char *file, const char *function);
void whymark_assertion(const char *message, const char *file, unsigned long line);
void whymark_values(const char *expected, const char *actual);
void whymark_subtest(const char *label);
/* The exception that was thrown last has ended the test. */
void whymark_exception(const char *message);
/* `verdict` is "passed", "skipped" or "failed". */
void whymark_close(const char *verdict);
void whymark_finish(void);

#ifdef __cplusplus
}
#endif
