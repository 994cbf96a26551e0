// SPDX-License-Identifier: GPL-2.0-only
/*
 * bursts calibrate
 * bursts [-d] [-n] [-p] [-j STEPS:PAUSE_US] [-r ONE_IN:WORK_US] [-s SEED] [-w US]
 *        LOOPS_PER_MS COUNT WORK_US GAP_US
 * bursts -c [-s SEED] LOOPS_PER_MS COUNT WORK_US GAP_US COMMAND...
 *
 * After 300 ms, do COUNT bursts of work, each after a sleep of GAP_US give or take
 * a half. Print the mean time from when a burst was due until it was done, and when
 * the middle one was due, in microseconds. WORK_US is at the clock of the
 * calibration, which prints LOOPS_PER_MS.
 *
 *   -d  a gap is a wait for the disk
 *   -n  each burst is a new process
 *   -c  each burst is a run of COMMAND
 *   -j  each burst is a job of that many steps of WORK_US, with pauses between them
 *   -r  one burst in so many, at random, has this much work instead
 *   -p  periodic: a burst is due every GAP_US exactly
 *   -w  also wake for a moment, that long before each burst is due
 */

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "../modules/burn.h"

#define LEAD_IN_NS 300000000

static int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void sleep_until(int64_t ns)
{
	struct timespec until = { ns / 1000000000, ns % 1000000000 };

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static int open_disk(void)
{
	int disk = open("/sys/kernel/debug/disk", O_WRONLY);

	if (disk < 0) {
		perror("bursts: the disk");
		exit(1);
	}
	return disk;
}

static int calibrate(void)
{
	int64_t best = INT64_MAX, loops = 4000;

	for (int i = 0; i < 20; i++) {
		int64_t start = now_ns(), took;

		burn(loops);
		took = now_ns() - start;
		if (took < best)
			best = took;
	}
	printf("%lld\n", (long long)(loops * 1000000 / best));
	return 0;
}

static void burn_in_child(unsigned long loops, char **command)
{
	pid_t child = fork();
	int status;

	if (!child) {
		if (*command)
			execvp(*command, command);
		burn(loops);
		_exit(!!*command);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0 || status) {
		fputs("bursts: a burst failed\n", stderr);
		exit(1);
	}
}

static void parse_pair(const char *text, long pair[2])
{
	if (sscanf(text, "%ld:%ld", &pair[0], &pair[1]) != 2 || pair[0] < 1) {
		fprintf(stderr, "bursts: wanted two numbers and a colon, not %s\n", text);
		exit(2);
	}
}

static void job(unsigned long loops, long steps, long pause_us)
{
	for (burn(loops); --steps; burn(loops))
		nanosleep(&(struct timespec){ .tv_nsec = pause_us * 1000 }, NULL);
}

int main(int argc, char **argv)
{
	long steps[2] = { 1, 0 }, rare[2] = { 0 };
	int option, in_child = 0, periodic = 0, disk = -1;
	int64_t count, gap_ns, due, middle = 0, total = 0, early_ns = 0;
	unsigned long loops;

	if (argc == 2 && !strcmp(argv[1], "calibrate"))
		return calibrate();

	while ((option = getopt(argc, argv, "+cdj:npr:s:w:")) != -1) {
		if (option == '?')
			return 2;
		if (option == 's')
			srand48(atol(optarg));
		else if (option == 'j')
			parse_pair(optarg, steps);
		else if (option == 'r')
			parse_pair(optarg, rare);
		else if (option == 'w')
			early_ns = atoll(optarg) * 1000;
		else if (option == 'p')
			periodic = 1;
		else if (option == 'd')
			disk = open_disk();
		else
			in_child = 1;
	}
	argv += optind;
	if (argc - optind < 4 || atol(argv[1]) < 1) {
		fputs("bursts: wanted LOOPS_PER_MS COUNT WORK_US GAP_US\n", stderr);
		return 2;
	}
	count = atol(argv[1]);
	loops = atoll(argv[0]) * atoll(argv[2]) / 1000;
	gap_ns = atoll(argv[3]) * 1000;

	prctl(PR_SET_TIMERSLACK, 1);
	due = now_ns() + LEAD_IN_NS;
	sleep_until(due);
	for (int64_t i = 0; i < count; i++) {
		due = periodic ? due + gap_ns : now_ns() + (int64_t)(gap_ns * (0.5 + drand48()));
		if (early_ns)
			sleep_until(due - early_ns);
		if (disk >= 0)
			dprintf(disk, "%lld", (long long)(due - now_ns()) / 1000);
		else
			sleep_until(due);
		if (i == count / 2)
			middle = due;
		if (in_child)
			burn_in_child(loops, argv + 4);
		else if (rare[0] && drand48() * rare[0] < 1)
			burn(atoll(argv[0]) * rare[1] / 1000);
		else
			job(loops, steps[0], steps[1]);
		total += now_ns() - due;
	}
	printf("%.1f %lld\n", total / 1000.0 / count, (long long)middle / 1000);
	return 0;
}
