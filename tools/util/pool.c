// SPDX-License-Identifier: GPL-2.0-only
/* Memory: a ring of blocks, in the order in which they were first allocated. */

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/pool.h"
#include "util/util.h"

struct block {
	struct block *older, *newer;
};

static struct block ring = { &ring, &ring };

void *allocated(void *memory)
{
	if (!memory) {
		fputs("soekrisctl: out of memory\n", stderr);
		exit(EXIT_FAILED);
	}
	return memory;
}

void *xrealloc(void *old, size_t count, size_t size)
{
	struct block *block = old ? (struct block *)old - 1 : NULL;
	bool absurd = __builtin_mul_overflow(count, size, &size) || size > SIZE_MAX / 2;

	block = allocated(absurd ? NULL : realloc(block, sizeof(*block) + size));
	if (!old)
		*block = (struct block){ ring.older, &ring };
	block->older->newer = block;
	block->newer->older = block;
	return block + 1;
}

void *xcalloc(size_t count, size_t size)
{
	return memset(xrealloc(NULL, count, size), 0, count * size);
}

void *xmemdup(const void *from, size_t size)
{
	return memcpy(xrealloc(NULL, 1, size), from, size);
}

void xfree(void *memory)
{
	struct block *block = memory;

	if (!block)
		return;
	block--;
	block->older->newer = block->newer;
	block->newer->older = block->older;
	free(block);
}

void *pool_mark(void)
{
	return xcalloc(1, 1);
}

void pool_release(void *mark)
{
	while (ring.older + 1 != mark)
		xfree(ring.older + 1);
	xfree(mark);
}
