# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Builds of soekrisctl for the host's tests, kept in the cache until a source changes.

. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"
cd "$TOP" || exit

export SANITIZE="-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all"

# tool_build [VARIABLE=VALUE]...: build it so, and print the directory.
tool_build() (
	local dir

	dir=$CACHE/builds/soekrisctl-$({ echo "$*" &&
		cat VERSION core/{boards.[ch],defaults.h} tools/{Makefile,*.c,{.,cmd}/*/*.[ch]}; } | digest)
	lock "${dir##*/}"
	mkdir -p "$dir"
	[ -e "$dir/soekrisctl" ] || quietly "$dir/log" make -C tools O="$dir" CPPFLAGS=-Werror "$@"
	touch "$dir"
	echo "$dir"
)

# link_test COMPILER FLAGS SOURCE...: link those with the tool's code, and print the program.
link_test() (
	local cc=$1 flags=$2 dir program objects

	shift 2
	dir=$(tool_build CC="$cc" CFLAGS="${flags/fuzzer/fuzzer-no-link}") || exit
	program=$dir/test-$(cat "$@" tests/tool/*.h | digest)
	mapfile -t objects < <(find "$dir" -name '*.o' ! -name main.o)
	lock "${program##*/}"
	# shellcheck disable=SC2086 # several flags
	[ -e "$program" ] || quietly "$program.log" "$cc" $flags -std=gnu11 -D_GNU_SOURCE \
		-D_FILE_OFFSET_BITS=64 -Wall -Werror -Itools -I. -o "$program" "$@" "${objects[@]}"
	echo "$program"
)
