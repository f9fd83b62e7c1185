/* What compiled code asks of the operating system. Include it from no .pxd: Windows' header claims common words. */
#ifndef TILEFISH_SYSTEM_H
#define TILEFISH_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static inline double tf_seconds(void) {
    LARGE_INTEGER ticks, each_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&each_second);
    return (double)ticks.QuadPart / each_second.QuadPart;
}

static inline uint64_t tf_installed_bytes(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

#define tf_map_pages(size) VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE)
#define tf_unmap_pages(start, size) VirtualFree(start, 0, MEM_RELEASE)
#define tf_yield() SwitchToThread()

#else

#include <sched.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static inline double tf_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

static inline uint64_t tf_installed_bytes(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

static inline void *tf_map_pages(size_t size) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

#define tf_unmap_pages munmap
#define tf_yield sched_yield

#endif

#ifdef MADV_HUGEPAGE
#define tf_prefer_huge_pages(start, size) madvise(start, size, MADV_HUGEPAGE)
#else
#define tf_prefer_huge_pages(start, size)
#endif

#endif
