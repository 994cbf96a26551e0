/* SPDX-License-Identifier: GPL-2.0-only */
/* Work for the load generators, in the kernel and out of it. */
#ifndef _BURN_H
#define _BURN_H

#define NOPS_5 "nop\nnop\nnop\nnop\nnop\n"
#define NOPS_25 NOPS_5 NOPS_5 NOPS_5 NOPS_5 NOPS_5

/* Virtual time counts instructions, and these are the cheapest to emulate. */
static inline void burn(unsigned long loops)
{
	while (loops--)
		__asm__ __volatile__(NOPS_25 NOPS_25 NOPS_25 NOPS_25);
}

#endif /* _BURN_H */
