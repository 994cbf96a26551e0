/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_POOL_H
#define SOEKRISCTL_POOL_H

#include <stddef.h>

/*
 * All memory comes from here, and lasts until the program ends, so nobody owns it.
 * Only what runs for long, or as often as its input says, has to give any back.
 * These end the program when memory runs out.
 */
void *xrealloc(void *old, size_t count, size_t size);
void *xcalloc(size_t count, size_t size);
void *xmemdup(const void *from, size_t size);
void *allocated(void *memory);

#define NEW(type) ((type *)xcalloc(1, sizeof(type)))

/* Gives back all that was first allocated since the mark. So no journal may grow in between. */
void *pool_mark(void);
void pool_release(void *mark);

void xfree(void *memory);

/* For a pointer that is given back when it goes out of scope. */
#define __freed __attribute__((__cleanup__(free_pointer)))

static inline __attribute__((__always_inline__)) void free_pointer(void *address)
{
	xfree(*(void **)address);
}

#endif
