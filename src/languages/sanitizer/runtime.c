/* Linked into the sanitized build of a program, and itself not instrumented.

   It copies what the sanitizers find to a report file, where the program's own output cannot mix
   with it. It also finds leaks, since LeakSanitizer needs ptrace, which the sandbox refuses. As
   there, a block has leaked if nothing that is still in use points into it when the program ends.
   After an exit code of 0 the other blocks are reported too, since the program's own are leaks.

   It calls few library functions, since a student's function may have the same name. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The names of these files are also in tasks.rs. */
#define REPORT_FILE ".whymark-report"
#define UNWIND_FILE ".whymark-unwind"
#define ADDRESS_FILE ".whymark-addresses"

#define OPTIONS                                                                                \
    "detect_leaks=0:detect_stack_use_after_return=1:detect_odr_violation=0:handle_abort=1:"    \
    "handle_sigill=1:allocator_may_return_null=1:print_legend=0:allow_addr2line=1:"

/* A program built without PIE lies below this, as build/debugger.rs also knows. */
#define MAX_PROGRAM_ADDRESS (1ULL << 32)

enum { MAX_FRAMES = 30, MAX_ORIGINS = 1024, MAX_BLOCKS = 1 << 28 };

/* The sanitizers' interface. Not every installation has its headers. */
int __sanitizer_install_malloc_and_free_hooks(void (*)(const void *, size_t), void (*)(const void *));
int __sanitizer_get_ownership(const void *);
size_t __sanitizer_get_allocated_size(const void *);
void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
void __asan_set_error_report_callback(void (*)(const char *));
size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *, void *, void **, void **);
void __ubsan_get_current_report_data(const char **, const char **, const char **, unsigned *,
                                     unsigned *, char **);
/* The C library's, under names that no program takes. */
int __backtrace(void **, int);
extern void *__libc_stack_end;
int __real_main(int, char **, char **);
void __real_quick_exit(int);

struct block {
    char *start;
    size_t size;
    int is_reached;
    /* The next of the reached blocks whose contents are yet to be scanned. */
    struct block *next;
};

/* The leaked blocks that one chain of calls allocated. */
struct origin {
    void *frames[MAX_FRAMES];
    size_t depth, bytes, blocks;
    int is_reached;
};

/* Every allocation since the last compaction, freed or not. It is mapped, and so never scanned. */
static struct block *blocks, *unscanned;
static size_t block_count, next_compaction = 1 << 16;
static char blocks_lock;

static char report_path[4096];
static long first_process;
static int main_has_returned, exit_code;
static uintptr_t loader_start, loader_end;

static void report(const char *format, ...) {
    long file = syscall(SYS_openat, AT_FDCWD, report_path, O_WRONLY | O_APPEND | O_CREAT, 0644);
    va_list values;
    va_start(values, format);
    vdprintf((int)file, format, values);
    va_end(values);
    syscall(SYS_close, file);
}

static int file_exists(const char *name) {
    return syscall(SYS_faccessat, AT_FDCWD, name, F_OK) == 0;
}

const char *__asan_default_options(void) {
    if (file_exists(ADDRESS_FILE)) {
        return OPTIONS "symbolize=1";
    }
    return file_exists(UNWIND_FILE) ? OPTIONS "symbolize=0:fast_unwind_on_malloc=0"
                                    : OPTIONS "symbolize=0";
}

static void on_address_error(const char *text) {
    report("%s\n", text);
}

void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    void *frames[MAX_FRAMES];
    int depth = __backtrace(frames, MAX_FRAMES);
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    report("UNDEFINED %s %s\n", kind, message);
    /* The first frames are this function's and the library's. */
    for (int index = 1; index < depth; index++) {
        report("    #%d %p\n", index, (char *)frames[index] - 1);
    }
    syscall(SYS_exit_group, 1);
}

static void sift_down(size_t at, size_t count) {
    char *moved = blocks[at].start;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && blocks[child].start < blocks[child + 1].start;
        if (moved >= blocks[child].start) {
            break;
        }
        blocks[at].start = blocks[child].start;
    }
    blocks[at].start = moved;
}

/* A heapsort, since many a student's program has a `qsort` of its own. */
static void sort_starts(size_t count) {
    for (size_t at = count / 2; at-- > 0;) {
        sift_down(at, count);
    }
    while (count-- > 1) {
        char *largest = blocks[0].start;
        blocks[0].start = blocks[count].start;
        blocks[count].start = largest;
        sift_down(0, count);
    }
}

/* Leaves each block that is not freed once, in order of address. */
static void compact(void) {
    size_t live = 0, kept = 0;
    for (size_t index = 0; index < block_count; index++) {
        if (__sanitizer_get_ownership(blocks[index].start)) {
            blocks[live++].start = blocks[index].start;
        }
    }
    sort_starts(live);
    for (size_t index = 0; index < live; index++) {
        if (kept == 0 || blocks[kept - 1].start != blocks[index].start) {
            blocks[kept].start = blocks[index].start;
            blocks[kept].size = __sanitizer_get_allocated_size(blocks[kept].start);
            blocks[kept].is_reached = 0;
            kept++;
        }
    }
    block_count = kept;
    next_compaction = 4 * kept + (1 << 16);
}

static void lock_blocks(void) {
    while (__atomic_test_and_set(&blocks_lock, __ATOMIC_ACQUIRE)) {
        syscall(SYS_sched_yield);
    }
}

static void on_allocation(const void *start, size_t size) {
    (void)size;
    lock_blocks();
    if (block_count == next_compaction) {
        compact();
    }
    blocks[block_count++].start = (char *)start;
    __atomic_clear(&blocks_lock, __ATOMIC_RELEASE);
}

/* The sanitizer takes the hooks only as a pair. */
static void on_free(const void *start) {
    (void)start;
}

static void reach(const char *pointer) {
    size_t low = 0, high = block_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (blocks[middle].start <= pointer) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    /* A pointer just past the end counts: `new T[0]` gives one. */
    struct block *block = low > 0 ? &blocks[low - 1] : NULL;
    if (block && !block->is_reached && pointer <= block->start + block->size) {
        block->is_reached = 1;
        block->next = unscanned;
        unscanned = block;
    }
}

static void scan(uintptr_t start, uintptr_t end) {
    size_t word = sizeof(void *);
    for (uintptr_t at = (start + word - 1) / word * word; at + word <= end; at += word) {
        reach(*(char **)at);
    }
}

static int scan_globals(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const char *name = object->dlpi_name; *name; name++) {
        if (__builtin_strncmp(name, "san.so", 6) == 0) {
            return 0;
        }
    }
    for (int index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        uintptr_t local = (uintptr_t)object->dlpi_tls_data;
        if (segment->p_type == PT_TLS && local) {
            scan(local, local + segment->p_memsz);
        } else if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W)) {
            scan(start, start + segment->p_memsz);
        } else if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
                   object->dlpi_addr == getauxval(AT_BASE)) {
            loader_start = start;
            loader_end = start + segment->p_memsz;
        }
    }
    return 0;
}

/* The sanitizer moves local variables to frames of its own, which the real stack points to. */
static void scan_stack(void **top) {
    void *moved = __asan_get_current_fake_stack(), *start, *end;
    for (void **at = top; at < (void **)__libc_stack_end; at++) {
        reach(*at);
        if (moved && __asan_addr_is_in_fake_stack(moved, *at, &start, &end)) {
            scan((uintptr_t)start, (uintptr_t)end);
        }
    }
}

static int is_same_origin(const struct origin *one, const struct origin *other) {
    size_t same = 0;
    while (same < one->depth && one->frames[same] == other->frames[same]) {
        same++;
    }
    return one->depth == other->depth && same == one->depth && one->is_reached == other->is_reached;
}

/* Where the scan is not whole, every block counts as reached. */
static void report_blocks(size_t live, int is_scanned, int reports_reached) {
    static struct origin origins[MAX_ORIGINS];
    size_t count = 0;
    for (size_t index = 0; index < live; index++) {
        struct origin found = {.is_reached = blocks[index].is_reached || !is_scanned};
        if (found.is_reached && !reports_reached) {
            continue;
        }
        int thread, is_loaders = 0;
        found.depth = __asan_get_alloc_stack(blocks[index].start, found.frames, MAX_FRAMES, &thread);
        /* The loader keeps its blocks for ended threads where no scan finds them. */
        for (size_t frame = 0; frame < found.depth && frame < 3; frame++) {
            uintptr_t address = (uintptr_t)found.frames[frame];
            is_loaders |= loader_start <= address && address < loader_end;
        }
        /* A library may keep what it allocates for itself, such as the buffer of a stream. */
        if (found.is_reached && (found.depth < 2 || (uintptr_t)found.frames[1] >= MAX_PROGRAM_ADDRESS)) {
            continue;
        }
        size_t known = 0;
        while (known < count && !is_same_origin(&origins[known], &found)) {
            known++;
        }
        if (!is_loaders && known < MAX_ORIGINS) {
            if (known == count) {
                origins[count++] = found;
            }
            origins[known].bytes += blocks[index].size;
            origins[known].blocks++;
        }
    }
    for (struct origin *origin = origins; origin < origins + count; origin++) {
        report("%s %zu %zu\n", origin->is_reached ? "KEPT" : "LEAK", origin->bytes, origin->blocks);
        for (size_t frame = 0; frame < origin->depth; frame++) {
            report("    #%zu %p\n", frame, origin->frames[frame]);
        }
    }
}

/* The folder of a process's threads has two links, and one for each thread. */
static int has_other_threads(void) {
    struct statx threads;
    for (int tries = 0; tries < 50; tries++) {
        if (syscall(SYS_statx, AT_FDCWD, "/proc/self/task", 0, STATX_NLINK, &threads) != 0 ||
            threads.stx_nlink <= 3) {
            return 0;
        }
        /* A thread that was joined may need a moment to go. */
        syscall(SYS_nanosleep, &(struct timespec){0, 2000000}, NULL);
    }
    return 1;
}

static void scan_all(void) {
    dl_iterate_phdr(scan_globals, NULL);
    if (!main_has_returned) {
        scan_stack(__builtin_frame_address(0));
    }
    while (unscanned) {
        struct block *block = unscanned;
        unscanned = block->next;
        scan((uintptr_t)block->start, (uintptr_t)block->start + block->size);
    }
}

static size_t list_blocks(void) {
    lock_blocks();
    compact();
    size_t count = block_count;
    __atomic_clear(&blocks_lock, __ATOMIC_RELEASE);
    return count;
}

/* Room for an item for every block. Only what is used takes memory. */
static void *map_list(size_t item_size) {
    return mmap(NULL, MAX_BLOCKS * item_size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* It runs after the program's own exit handlers and destructors. */
__attribute__((destructor(101))) static void find_leaks(void) {
    if (syscall(SYS_getpid) != first_process) {
        return;
    }
    /* Another thread's stack cannot be read, so what it uses would look lost. */
    int is_alone = syscall(SYS_gettid) == first_process && !has_other_threads();
    size_t count = list_blocks();
    if (is_alone) {
        scan_all();
    }
    report_blocks(count, is_alone, exit_code == 0);
    report("ENDED\n");
}

/* A test program calls this before each test. */
void whymark_clear_report(void) {
    syscall(SYS_unlinkat, AT_FDCWD, report_path, 0);
    report("STARTED\n");
}

/* And this after each. Code under test has no end at which to free what its globals hold, so only
   blocks that nothing points to count, and each only for the test that lost it. */
void whymark_find_new_leaks(int is_reported) {
    static char **lost;
    static size_t lost_count;
    lost = lost ? lost : map_list(sizeof *lost);
    int is_alone = syscall(SYS_gettid) == first_process && !has_other_threads();
    size_t count = list_blocks();
    for (size_t index = 0; index < lost_count; index++) {
        reach(lost[index]);
    }
    if (is_alone) {
        scan_all();
    }
    for (size_t index = 0; is_alone && index < count; index++) {
        if (!blocks[index].is_reached && lost_count < MAX_BLOCKS) {
            lost[lost_count++] = blocks[index].start;
        }
    }
    report_blocks(is_reported ? count : 0, is_alone, 0);
    report("ENDED\n");
}

static void on_program_exit(int code, void *unused) {
    (void)unused;
    exit_code = code;
}

void whymark_ignore_region(const volatile void *start, size_t size) {
    (void)start, (void)size;
}

void whymark_ignore_callback(void (*callback)(const char *)) {
    (void)callback;
}

int __wrap_main(int count, char **arguments, char **environment) {
    int code = __real_main(count, arguments, environment);
    main_has_returned = 1;
    return code;
}

void __wrap__exit(int code) {
    exit_code = code;
    find_leaks();
    syscall(SYS_exit_group, code);
}

void __wrap__Exit(int code) {
    __wrap__exit(code);
}

void __wrap_quick_exit(int code) {
    exit_code = code;
    __real_quick_exit(code);
}

/* Prints the line, the file and the function of each address in the file. */
static void print_symbols(void) {
    FILE *addresses = fopen(ADDRESS_FILE, "r");
    char symbol[4096];
    void *address;
    while (addresses && fscanf(addresses, "%p", &address) == 1) {
        /* It expects a return address, which is just past the call. */
        __sanitizer_symbolize_pc((char *)address + 1, "%l\t%s\t%f", symbol, sizeof symbol);
        dprintf(STDOUT_FILENO, "%p\t%s\n", address, symbol);
    }
    syscall(SYS_exit_group, 0);
}

/* It runs before the program's own constructors. */
__attribute__((constructor(101))) static void start(void) {
    if (file_exists(ADDRESS_FILE)) {
        print_symbols();
    }
    long length = syscall(SYS_getcwd, report_path, sizeof report_path - sizeof "/" REPORT_FILE);
    blocks = map_list(sizeof *blocks);
    if (length <= 0 || blocks == MAP_FAILED) {
        syscall(SYS_exit_group, 1);
    }
    snprintf(report_path + length - 1, sizeof "/" REPORT_FILE, "/" REPORT_FILE);
    first_process = syscall(SYS_getpid);
    report("STARTED\n");
    __asan_set_error_report_callback(on_address_error);
    __sanitizer_install_malloc_and_free_hooks(on_allocation, on_free);
    on_exit(on_program_exit, NULL);
    at_quick_exit(find_leaks);
}
