// SPDX-License-Identifier: GPL-2.0-only
/* Runs the fuzzer's checks on files, without the fuzzer. */

#include <stdio.h>

#include "fuzz.h"
#include "util/file.h"
#include "util/text.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		__freed char *input = NULL;
		int len;

		input = read_file(argv[i], TEXT_LIMIT, &len);
		puts(argv[i]);
		if (len < 0)
			return 1;
		LLVMFuzzerTestOneInput((const uint8_t *)input, len);
	}
	return 0;
}
