/*
 * The files through which `tune` talks to its hook in the user's program, all in one private
 * folder. The program runs twice: a survey times every launch, and a capture saves one launch of
 * each target. The request and the journal are lists of records, each followed by its payload. Both
 * sides come from one build, so a record is simply the struct. Any thread or process may append.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_JOURNAL_H
#define MR_APP_TOOLS_TUNE_HOOK_JOURNAL_H

#include <string.h>
#include <sys/uio.h>

#include "app/tools/toolchain/launch_shape.h"

#define MR_TUNE_FOLDER_VARIABLE "MANDELROLL_TUNE_FOLDER"
#define MR_REQUEST_FILE "request"
#define MR_JOURNAL_FILE "journal"
#define MR_MEMORY_FILE "memory-%u" /* one for each target */
#define MR_MAX_TARGETS 5

/* Each comment lists the payload, if there is one, and the members that are used. */
enum mr_record_kind {
    /* In the request. With no target, the hook takes a survey. */
    MR_RECORD_CUPTI,    /* payload: a path to try */
    MR_RECORD_PATIENCE, /* nanoseconds: how long the program may take to exit */
    MR_RECORD_VARIABLE, /* symbol */
    /*
     * symbol; count: which launch to save, counting only those of `shape` if that has a grid;
     * bytes: the most to save
     */
    MR_RECORD_TARGET,

    /* In the journal of any run. */
    MR_RECORD_START, /* the path of the process's executable */
    MR_RECORD_END,
    MR_RECORD_STUCK, /* the process was stopped for taking too long to exit */
    MR_RECORD_ERROR, /* message */

    /* In a survey's journal. */
    MR_RECORD_MODULE, /* cubin */
    /* symbol, and then `count` of struct mr_launch_time; shape, device, process, in_graph,
       nanoseconds */
    MR_RECORD_LAUNCHES,
    /* The next two are one compile. Its `process` and `address` tell it from others. */
    MR_RECORD_SOURCE,  /* its text */
    MR_RECORD_COMMAND, /* the folder, "nvcc" or NVRTC's path, and the options; zeros divide them */
    MR_RECORD_NINJA,   /* the path of a build.ninja beside a library that was loaded */

    /* In a capture's journal. */
    MR_RECORD_PARAMETER, /* its bytes */
    MR_RECORD_OVERLAP,   /* struct mr_overlap */
    MR_RECORD_REGION,    /* a variable's symbol or nothing; memory, address, bytes, before, after */
    MR_RECORD_SAVED,     /* shape, device; count: which launch it was */
};

enum mr_memory_kind {
    MR_MEMORY_DEVICE, /* the only kind that is saved; it includes managed allocations */
    MR_MEMORY_MANAGED_VARIABLE,
    MR_MEMORY_HOST,
    MR_MEMORY_OTHER_CARD,
    MR_MEMORY_UNREADABLE,
};

struct mr_record {
    enum mr_record_kind kind;
    enum mr_memory_kind memory;
    unsigned target; /* the target that the record is about, from 1; or 0 for the whole run */
    int device, process;
    bool in_graph, is_managed;
    struct mr_launch_shape shape;
    uint64_t count, nanoseconds;
    uint64_t address, bytes;
    uint64_t before, after; /* offsets in the memory file; equal if the region did not change */
    uint64_t size;          /* of the payload, which is padded with zeros to a multiple of 8 */
};

/* What some launch of a target did with two of its parameters, which count from 0. */
struct mr_overlap {
    enum {
        MR_OVERLAP_SAME_ADDRESS,
        MR_OVERLAP_SAME_ALLOCATION,
        MR_OVERLAP_UNKNOWN_MEMORY, /* the first is not zero, and points into no known allocation */
        MR_OVERLAP_UNSEEN,         /* there were too many parameters to check */
        MR_OVERLAP_KINDS
    } kind;
    unsigned first, second;
};

struct mr_launch_time {
    uint32_t order; /* it grows with each launch of a process */
    float time_ms;
};

static inline size_t mr_record_length(const struct mr_record *record)
{
    return sizeof *record + record->size / 8 * 8 + 8;
}

static inline const char *mr_record_payload(const struct mr_record *record)
{
    return (const char *)(record + 1);
}

/* The times of MR_RECORD_LAUNCHES end its payload. */
static inline const struct mr_launch_time *mr_record_times(const struct mr_record *record)
{
    return (const struct mr_launch_time *)(const void *)(mr_record_payload(record) + record->size) -
           record->count;
}

/* One write, so that records do not mix in a file that is opened with O_APPEND. */
static inline bool mr_record_append(int file, struct mr_record record, const void *payload,
                                    size_t size)
{
    char zeros[8] = {0};
    record.size = size;
    struct iovec parts[] = {
        {&record, sizeof record}, {(void *)payload, size}, {zeros, 8 - size % 8}};
    return writev(file, parts, 3) == (ssize_t)mr_record_length(&record);
}

static inline bool mr_record_append_text(int file, struct mr_record record, const char *text)
{
    return mr_record_append(file, record, text, strlen(text));
}

/* A whole file in memory. */
struct mr_records {
    const char *data;
    size_t size;
};

/*
 * The next record of that kind, or the first if `record` is NULL. A truncated record ends the list.
 */
static inline const struct mr_record *
mr_record_next(struct mr_records records, const struct mr_record *record, enum mr_record_kind kind)
{
    size_t at =
        record ? (size_t)((const char *)record - records.data) + mr_record_length(record) : 0;
    for (; records.size - at >= sizeof *record; at += mr_record_length(record)) {
        record = (const struct mr_record *)(const void *)(records.data + at);
        if (record->size > records.size || mr_record_length(record) > records.size - at) {
            break;
        }
        if (record->kind == kind) {
            return record;
        }
    }
    return NULL;
}

#define MR_EACH_RECORD(record, records, kind)                                                      \
    for (const struct mr_record *(record) = NULL;                                                  \
         ((record) = mr_record_next(records, record, kind));)

/* An order of launches by grid, block and shared memory. */
static inline int mr_record_compare_shapes(const struct mr_launch_shape *a,
                                           const struct mr_launch_shape *b)
{
    int order = memcmp(&a->grid, &b->grid, sizeof a->grid);
    order = order ? order : memcmp(&a->block, &b->block, sizeof a->block);
    return order ? order
                 : (a->shared_bytes > b->shared_bytes) - (a->shared_bytes < b->shared_bytes);
}

#endif
