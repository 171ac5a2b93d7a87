/*
 * Warm runner for C and C++: preloaded into the ordinary judge binary, it stops
 * the program before its constructors and starts one child for each case.
 * README.md in this folder describes the protocol.
 *
 * Most of a fork's cost is copying page tables and faulting pages back in. So
 * the child borrows the server's memory, as after vfork, and the server rewinds
 * that memory afterwards. Descriptors, signal handlers, limits and timers are
 * the child's own and end with it.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    REQUEST_FD = 3,
    REPLY_FD = 4,
    MOST_REQUEST_BYTES = 4096,
    POISON_BYTES = 8 << 10,
    SERVER_STACK_BYTES = 256 << 10,
    MOST_SAVED_BYTES = 4 << 20,
    MOST_SPANS = 512,
    /* Up to this size, copying a whole mapping is cheaper than faulting its pages in again. */
    SMALL_MAPPING_BYTES = 64 << 10,
};

/*
 * A solution's own `read` or `open` would take the place of libc's in this
 * library too, so every function is looked up past the program. ./lint checks
 * that none is called directly.
 */
#define LIBC_FUNCTIONS(X) \
    X(clone) X(close) X(getcontext) X(getpagesize) X(getpid) X(getppid) X(kill) X(madvise) \
    X(makecontext) X(memcpy) X(memset) X(mmap) X(mprotect) X(munmap) X(open) X(prctl) X(pread) \
    X(read) X(sched_getaffinity) X(sched_setaffinity) X(setcontext) X(strchr) X(strlen) \
    X(strtoul) X(syscall) X(unsetenv) X(wait4) X(write)
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LOOK_UP(name) libc.name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);
static struct {
    LIBC_FUNCTIONS(DECLARE)
} libc;

enum reply_kind { READY, EXITED, SIGNALLED, CANNOT_HOST };

struct reply {
    int32_t kind;
    int32_t code;
    int32_t cpu_microseconds;
    int32_t peak_rss_kib;
};

struct span {
    char *start;
    char *end;
};

struct spans {
    size_t count;
    struct span items[MOST_SPANS];
};

/* Pages in all mappings, and in the writable ones. */
struct extent {
    unsigned long total;
    unsigned long writable;
};

/* The address space before the first case. */
struct snapshot {
    struct spans saved;     /* Their bytes are in `copy`, one after another. */
    struct spans untouched; /* Dropping these pages brings back zeros, or the file's bytes. */
    struct spans gaps;
    char *copy;
    size_t copy_bytes;
    long heap_end;
    int statm;
    struct extent extent;
};

typedef int main_function(int, char **, char **);
typedef void hook_function(void);
typedef int start_function(main_function *, int, char **, hook_function *, hook_function *,
                           hook_function *, void *);

/* The call that the server intercepted, which each child completes. */
static struct {
    start_function *start;
    main_function *main;
    char *name;
    hook_function *init;
    hook_function *fini;
    hook_function *loader_fini;
    void *stack_end;
    char *stack_top;
} program;

struct launch {
    struct {
        unsigned char length[2];
        char text[MOST_REQUEST_BYTES];
    } request;
    int argc;
    char *argv[MOST_REQUEST_BYTES];
    pid_t server;
    int statm;
    cpu_set_t processors;
};

static void send_reply(struct reply reply) {
    if (libc.write(REPLY_FD, &reply, sizeof reply) != (ssize_t)sizeof reply) {
        _exit(EXIT_FAILURE);
    }
}

static _Noreturn void refuse(const char *reason) {
    if (libc.write(STDERR_FILENO, reason, libc.strlen(reason)) >= 0) {
        send_reply((struct reply){.kind = CANNOT_HOST});
    }
    _exit(EXIT_FAILURE);
}

static int32_t cpu_microseconds(const struct rusage *usage) {
    const int64_t seconds = usage->ru_utime.tv_sec + usage->ru_stime.tv_sec;
    const int64_t total = seconds * 1000000 + usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
    return total > INT32_MAX ? INT32_MAX : (int32_t)total;
}

/* Reads without stdio, whose buffers would come from the heap that is being described. */
static bool read_text(const char *path, char *text, size_t capacity) {
    const int file = libc.open(path, O_RDONLY);
    size_t length = 0;
    ssize_t count = 0;
    while ((count = libc.read(file, text + length, capacity - 1 - length)) > 0) {
        length += (size_t)count;
    }
    libc.close(file);
    text[length] = '\0';
    return count == 0 && length < capacity - 1;
}

/* The server is a subreaper, so whatever a case left behind is now its child. */
static void kill_orphans(void) {
    do {
        char children[4096];
        read_text("/proc/thread-self/children", children, sizeof children);
        const pid_t first = (pid_t)libc.strtoul(children, NULL, 10);
        if (first <= 0) {
            return;
        }
        libc.kill(first, SIGKILL);
    } while (libc.wait4(-1, NULL, 0, NULL) > 0);
}

static struct reply wait_for_case(pid_t child) {
    int status = 0;
    struct rusage usage;
    if (libc.wait4(child, &status, 0, &usage) != child) {
        refuse("its process could not be waited for\n");
    }
    if (libc.wait4(-1, NULL, WNOHANG, NULL) >= 0) {
        kill_orphans();
        refuse("it leaves a child process behind\n");
    }
    return (struct reply){
        .kind = WIFSIGNALED(status) ? SIGNALLED : EXITED,
        .code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
        .cpu_microseconds = cpu_microseconds(&usage),
        .peak_rss_kib = (int32_t)usage.ru_maxrss,
    };
}

/* The server's own memory is shared, which keeps it out of the snapshot of private memory. */
static void *map_unsaved(size_t bytes) {
    void *memory =
        libc.mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        refuse("the warm runner got no memory\n");
    }
    return memory;
}

static size_t length_of(struct span span) {
    return (size_t)(span.end - span.start);
}

static bool add_span(struct spans *spans, struct span span) {
    if (spans->count > 0 && spans->items[spans->count - 1].end == span.start) {
        spans->items[spans->count - 1].end = span.end;
        return true;
    }
    if (spans->count == MOST_SPANS) {
        return false;
    }
    spans->items[spans->count++] = span;
    return true;
}

/* Sorts the pages of a private, writable mapping into saved and untouched ones. */
static bool add_pages(struct snapshot *snapshot, struct span mapping, int pagemap) {
    if (length_of(mapping) <= SMALL_MAPPING_BYTES) {
        return add_span(&snapshot->saved, mapping);
    }
    enum { BATCH = 512, PRESENT_OR_SWAPPED_SHIFT = 62 };
    const size_t page = (size_t)libc.getpagesize();
    uint64_t entries[BATCH];
    for (size_t i = 0; i < length_of(mapping) / page; i++) {
        char *start = mapping.start + i * page;
        const off_t offset = (off_t)((uintptr_t)start / page * sizeof *entries);
        if (i % BATCH == 0 && libc.pread(pagemap, entries, sizeof entries, offset) <= 0) {
            return false;
        }
        const bool touched = entries[i % BATCH] >> PRESENT_OR_SWAPPED_SHIFT;
        struct spans *spans = touched ? &snapshot->saved : &snapshot->untouched;
        if (!add_span(spans, (struct span){start, start + page})) {
            return false;
        }
    }
    return true;
}

static char *parse_address(char *text, char **rest) {
    return (char *)libc.strtoul(text, rest, 16); /* NOLINT(performance-no-int-to-ptr) */
}

/* Walks lines such as "7f1c2000-7f1c4000 rw-p ...". */
static bool add_mappings(struct snapshot *snapshot) {
    char maps[64 << 10];
    bool complete = read_text("/proc/self/maps", maps, sizeof maps);
    const int pagemap = libc.open("/proc/self/pagemap", O_RDONLY);
    char *previous_end = NULL;
    for (char *line = maps; complete && *line != '\0'; line = libc.strchr(line, '\n') + 1) {
        struct span mapping;
        mapping.start = parse_address(line, &line);
        mapping.end = parse_address(line + 1, &line);
        if (mapping.start == NULL) {
            complete = false;
            break;
        }
        if (previous_end != mapping.start && previous_end <= program.stack_top) {
            complete = add_span(&snapshot->gaps, (struct span){previous_end, mapping.start});
        }
        if (line[2] == 'w' && line[4] == 'p') {
            complete = complete && add_pages(snapshot, mapping, pagemap);
        }
        previous_end = mapping.end;
    }
    libc.close(pagemap);
    return complete;
}

static struct extent read_extent(int statm) {
    enum { TOTAL_FIELD = 0, WRITABLE_FIELD = 5 };
    char text[128] = {0};
    unsigned long fields[WRITABLE_FIELD + 1] = {0};
    if (libc.pread(statm, text, sizeof text - 1, 0) > 0) {
        char *rest = text;
        for (int i = 0; i <= WRITABLE_FIELD; i++) {
            fields[i] = libc.strtoul(rest, &rest, 10);
        }
    }
    return (struct extent){fields[TOTAL_FIELD], fields[WRITABLE_FIELD]};
}

static bool has_same_extent(const struct snapshot *snapshot) {
    const struct extent now = read_extent(snapshot->statm);
    return now.total == snapshot->extent.total && now.writable == snapshot->extent.writable;
}

static bool take_snapshot(struct snapshot *snapshot) {
    snapshot->copy = map_unsaved(MOST_SAVED_BYTES);
    snapshot->heap_end = libc.syscall(SYS_brk, 0);
    snapshot->statm = libc.open("/proc/self/statm", O_RDONLY);
    if (!add_mappings(snapshot)) {
        return false;
    }
    for (size_t i = 0; i < snapshot->saved.count; i++) {
        const struct span span = snapshot->saved.items[i];
        if (length_of(span) > MOST_SAVED_BYTES - snapshot->copy_bytes) {
            return false;
        }
        libc.memcpy(snapshot->copy + snapshot->copy_bytes, span.start, length_of(span));
        snapshot->copy_bytes += length_of(span);
    }
    /* A stray write must not reach later cases by way of the copy. */
    libc.mprotect(snapshot->copy, MOST_SAVED_BYTES, PROT_READ);
    snapshot->extent = read_extent(snapshot->statm);
    return snapshot->extent.total > 0;
}

static void rewind_memory(const struct snapshot *snapshot) {
    libc.syscall(SYS_brk, snapshot->heap_end);
    if (!has_same_extent(snapshot)) {
        /* New mappings, and the stack's growth, all lie where there was nothing. */
        for (size_t i = 0; i < snapshot->gaps.count; i++) {
            libc.munmap(snapshot->gaps.items[i].start, length_of(snapshot->gaps.items[i]));
        }
        if (!has_same_extent(snapshot)) {
            refuse("it changes its own memory mappings\n");
        }
    }
    for (size_t i = 0; i < snapshot->untouched.count; i++) {
        const struct span span = snapshot->untouched.items[i];
        if (libc.madvise(span.start, length_of(span), MADV_DONTNEED) != 0) {
            refuse("it locks its memory\n");
        }
    }
    const char *copy = snapshot->copy;
    for (size_t i = 0; i < snapshot->saved.count; i++) {
        const struct span span = snapshot->saved.items[i];
        libc.memcpy(span.start, copy, length_of(span));
        copy += length_of(span);
    }
}

/*
 * An uninitialised local holds what the loader left on the stack, which the
 * server cannot reproduce. Varying it makes a program that depends on it fail
 * here, and a failure is always settled by a fresh run.
 */
static void poison_stack(unsigned case_number) {
    static const unsigned char patterns[] = {0x55, 0x00, 0xaa};
    const unsigned char pattern = patterns[case_number % sizeof patterns];
    libc.memset(program.stack_top - POISON_BYTES, pattern, POISON_BYTES);
}

static int run_case(void *pointer) {
    struct launch *launch = pointer;
    /* banrye keeps the server to one processor, so the child has started there. */
    libc.sched_setaffinity(0, sizeof launch->processors, &launch->processors);
    libc.prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (libc.getppid() != launch->server) {
        _exit(EXIT_FAILURE);
    }
    libc.close(REQUEST_FD);
    libc.close(REPLY_FD);
    libc.close(launch->statm);
    errno = 0;
    return program.start(program.main, launch->argc, launch->argv, program.init, program.fini,
                         program.loader_fini, program.stack_end);
}

static size_t text_length(const struct launch *launch) {
    return launch->request.length[0] | (size_t)launch->request.length[1] << 8;
}

/* Waits for a request, and makes its arguments the next case's. */
static bool receive(struct launch *launch) {
    size_t received = 0;
    while (received < sizeof launch->request.length + text_length(launch)) {
        char *rest = (char *)&launch->request + received;
        const ssize_t count = libc.read(REQUEST_FD, rest, MOST_REQUEST_BYTES - received);
        if (count <= 0) {
            return false;
        }
        received += (size_t)count;
    }
    launch->argc = 0;
    launch->argv[launch->argc++] = program.name;
    char *text = launch->request.text;
    const char *end = text + text_length(launch);
    for (; text < end; text += libc.strlen(text) + 1) {
        launch->argv[launch->argc++] = text;
    }
    launch->argv[launch->argc] = NULL;
    return true;
}

static void serve(void) {
    libc.prctl(PR_SET_CHILD_SUBREAPER, 1);
    poison_stack(0);
    /* Both before the snapshot, since a rewind removes every later mapping. */
    struct launch *launch = map_unsaved(sizeof *launch);
    struct snapshot *snapshot = map_unsaved(sizeof *snapshot);
    /* Where /proc cannot describe the memory, each child gets a copy, as from fork. */
    const bool lends_memory = take_snapshot(snapshot);
    const int flags = SIGCHLD | (lends_memory ? CLONE_VM | CLONE_VFORK : 0);
    launch->server = libc.getpid();
    launch->statm = snapshot->statm;
    libc.sched_getaffinity(0, sizeof launch->processors, &launch->processors);

    send_reply((struct reply){.kind = READY});
    for (unsigned number = 0; receive(launch); number++) {
        poison_stack(number);
        const pid_t child = libc.clone(run_case, program.stack_top, flags, launch);
        if (child < 0) {
            refuse("it could not be forked\n");
        }
        const struct reply reply = wait_for_case(child);
        if (lends_memory) {
            rewind_memory(snapshot);
        }
        send_reply(reply);
    }
    _exit(EXIT_SUCCESS);
}

int __libc_start_main(main_function *main, int argc, char **argv, hook_function *init,
                      hook_function *fini, hook_function *loader_fini, void *stack_end) {
    LIBC_FUNCTIONS(LOOK_UP)
    program.start = (start_function *)dlsym(RTLD_NEXT, "__libc_start_main");
    if (!program.start) {
        refuse("its C library is not glibc\n");
    }
    program.main = main;
    program.name = argc > 0 ? argv[0] : "";
    program.init = init;
    program.fini = fini;
    program.loader_fini = loader_fini;
    program.stack_end = stack_end;
    libc.unsetenv("LD_PRELOAD");
    libc.unsetenv("LD_BIND_NOW");

    /* The server moves to a stack of its own for good, and leaves this one to the children. */
    char *frame = __builtin_frame_address(0);
    program.stack_top = frame - (uintptr_t)frame % 16;
    static ucontext_t server;
    libc.getcontext(&server);
    server.uc_stack.ss_sp = map_unsaved(SERVER_STACK_BYTES);
    server.uc_stack.ss_size = SERVER_STACK_BYTES;
    libc.makecontext(&server, serve, 0);
    libc.setcontext(&server);
    refuse("the warm runner could not change stacks\n");
}
