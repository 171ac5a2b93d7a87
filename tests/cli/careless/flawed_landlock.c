/* Preloaded into banrye, it gives Landlock the flaws of other systems. With FIRST_VERSION, the
 * kernel seems to be Linux 5.13 to 5.18. Without, no rule holds for a name that has "shared" in
 * it, as on a folder that a virtual machine shares. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { CREATE_RULESET = 444, ADD_RULE = 445 };
long readlink(const char *, char *, size_t);

long syscall(long call, long a, long b, long c, long d, long e, long f) {
#ifdef FIRST_VERSION
    if (call == CREATE_RULESET && a == 0) {
        return 1;
    }
#else
    if (call == ADD_RULE) {
        char link[64], name[4096] = {0};
        int32_t descriptor;
        memcpy(&descriptor, (char *)c + sizeof(uint64_t), sizeof descriptor);
        snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
        if (readlink(link, name, sizeof name - 1) > 0 && strstr(strrchr(name, '/'), "shared")) {
            return 0;
        }
    }
#endif
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    return real(call, a, b, c, d, e, f);
}
