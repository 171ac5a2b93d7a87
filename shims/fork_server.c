/*
 * Warm runner for C and C++: preloaded into the ordinary judge binary, it stops
 * the program before its constructors and forks one child for each case.
 * README.md in this folder describes the protocol.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUEST_FD = 3, REPLY_FD = 4, REQUEST_BYTES = 32, POISON_BYTES = 8192 };

enum reply_kind { READY, EXITED, SIGNALLED, CANNOT_HOST };

struct reply {
    int32_t kind;
    int32_t code;
    int32_t cpu_microseconds;
    int32_t peak_rss_kib;
};

typedef int main_function(int, char **, char **);
typedef void hook_function(void);
typedef int start_function(main_function *, int, char **, hook_function *, hook_function *,
                           hook_function *, void *);
typedef pid_t fork_function(void);

static void send_reply(struct reply reply) {
    if (write(REPLY_FD, &reply, sizeof reply) != (ssize_t)sizeof reply) {
        _exit(EXIT_FAILURE);
    }
}

static _Noreturn void refuse(const char *reason) {
    if (write(STDERR_FILENO, reason, strlen(reason)) >= 0) {
        send_reply((struct reply){.kind = CANNOT_HOST});
    }
    _exit(EXIT_FAILURE);
}

static int32_t cpu_microseconds(const struct rusage *usage) {
    const int64_t seconds = usage->ru_utime.tv_sec + usage->ru_stime.tv_sec;
    const int64_t total = seconds * 1000000 + usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
    return total > INT32_MAX ? INT32_MAX : (int32_t)total;
}

/* The server is a subreaper, so whatever a case left behind is now its child. */
static void kill_orphans(void) {
    do {
        char children[4096] = {0};
        const int list = open("/proc/thread-self/children", O_RDONLY);
        if (list < 0 || read(list, children, sizeof children - 1) <= 0) {
            return;
        }
        close(list);
        kill((pid_t)strtol(children, NULL, 10), SIGKILL);
    } while (wait(NULL) > 0);
}

static struct reply wait_for_case(pid_t child) {
    int status = 0;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child) {
        refuse("its process could not be waited for\n");
    }
    if (waitpid(-1, NULL, WNOHANG) >= 0) {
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

/*
 * An uninitialised local holds what the loader left on the stack, which a fork
 * cannot reproduce. Varying it makes a program that depends on it fail here,
 * and a failure is always settled by a fresh run.
 */
static __attribute__((noinline)) void poison_stack(unsigned case_number) {
    static const unsigned char patterns[] = {0x55, 0x00, 0xaa};
    unsigned char area[POISON_BYTES];
    memset(area, patterns[case_number % sizeof patterns], sizeof area);
    __asm__ volatile("" : : "r"(area) : "memory");
}

/* Returns only in a child, with the number of its case. */
static unsigned serve(int argc, char **argv) {
    static char argument[REQUEST_BYTES + 1];
    /* Nothing has run that needs fork handlers, and skipping them dirties fewer pages. */
    fork_function *bare_fork = (fork_function *)dlsym(RTLD_NEXT, "_Fork");
    fork_function *start_child = bare_fork ? bare_fork : fork;
    const pid_t server = getpid();

    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    send_reply((struct reply){.kind = READY});

    for (unsigned case_number = 0;; case_number++) {
        if (read(REQUEST_FD, argument, REQUEST_BYTES) != REQUEST_BYTES) {
            _exit(EXIT_SUCCESS);
        }
        const pid_t child = start_child();
        if (child < 0) {
            refuse("it could not be forked\n");
        }
        if (child > 0) {
            send_reply(wait_for_case(child));
            continue;
        }
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != server) {
            _exit(EXIT_FAILURE);
        }
        close(REQUEST_FD);
        close(REPLY_FD);
        if (argument[0] != '\0' && argc > 1) {
            argv[1] = argument;
        }
        errno = 0;
        return case_number;
    }
}

int __libc_start_main(main_function *program, int argc, char **argv, hook_function *init,
                      hook_function *fini, hook_function *loader_fini, void *stack_end) {
    start_function *start = (start_function *)dlsym(RTLD_NEXT, "__libc_start_main");
    if (!start) {
        refuse("its C library is not glibc\n");
    }
    poison_stack(serve(argc, argv));
    return start(program, argc, argv, init, fini, loader_fini, stack_end);
}
