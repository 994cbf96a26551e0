/* SPDX-License-Identifier: GPL-2.0-only */
/* Work for the load generators, in the kernel and out of it. */
#ifndef _BURN_H
#define _BURN_H

#define NOPS "nop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\n"

/* Virtual time counts instructions, and these are the cheapest to emulate. */
static inline void burn(unsigned long loops)
{
	while (loops--)
		__asm__ __volatile__(NOPS NOPS NOPS NOPS NOPS NOPS NOPS NOPS NOPS NOPS);
}

#endif /* _BURN_H */
