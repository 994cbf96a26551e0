// SPDX-License-Identifier: GPL-2.0-only
/* Runs the fuzzer's checks on files, without the fuzzer. */

#include <stdio.h>

#include "file.h"
#include "fuzz.h"
#include "text.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		struct str input = { 0 };

		puts(argv[i]);
		if (read_file(argv[i], &input, TEXT_LIMIT))
			return 1;
		LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.len);
		str_free(&input);
	}
	return 0;
}
