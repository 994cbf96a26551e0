// SPDX-License-Identifier: GPL-2.0-only
/*
 * steps LOOPS_PER_MS [COMMAND] <GRAPH
 *
 * Play a graph of steps, and print the mean time of its jobs and when the middle one was
 * due, in microseconds. "bursts calibrate" prints LOOPS_PER_MS. The shell runs COMMAND
 * just before the start. A step is a line:
 *
 *   JOB TASK CPU WORK_US AFTER WAIT_US
 *
 * It is due WAIT_US after the end of step AFTER, which counts lines from 1 and is an earlier
 * one, or 0 for the start. A task is a thread that stays on one CPU, and does its
 * steps in order. WORK_US is at the top clock. A job lasts from when its first step is due
 * until all have ended. Jobs count from 1; steps of job 0 only run beside them.
 */

#define _GNU_SOURCE
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "../modules/burn.h"

#define MAX_STEPS 1000000
#define MAX_TASKS 4096
#define STACK_BYTES 32768
#define LOOPS_A_TURN 25

static struct step {
	unsigned int job, task, after, next;
	int64_t loops, wait_ns, ended_ns;
	/* The tasks that wait for it to end. */
	struct task *waiters;
} steps[MAX_STEPS];

static struct task {
	unsigned int cpu, step, last;
	pid_t thread;
	timer_t timer;
	struct task *next_waiter;
} tasks[MAX_TASKS];

static unsigned int step_count, job_count, steps_left;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t ready;
static sigset_t wakeup;
static pid_t process;

static int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static struct timespec timespec_of(int64_t ns)
{
	return (struct timespec){ ns / 1000000000, ns % 1000000000 };
}

static int64_t due_ns(const struct step *step)
{
	return steps[step->after].ended_ns + step->wait_ns;
}

static void read_graph(int64_t loops_per_ms)
{
	long long work_us, wait_us;
	unsigned int cpu;
	struct step step = {};
	int fields;

	while ((fields = scanf("%u %u %u %lld %u %lld", &step.job, &step.task, &cpu, &work_us,
			       &step.after, &wait_us)) == 6) {
		struct task *task = &tasks[step.task % MAX_TASKS];

		if (step.after > step_count++ || step.task >= MAX_TASKS ||
		    step_count == MAX_STEPS || (task->step && task->cpu != cpu))
			errx(2, "step %u waits for a later one, moves its task, or is one too many",
			     step_count);
		step.loops = loops_per_ms * work_us / 1000;
		step.wait_ns = wait_us * 1000;
		steps[step_count] = step;
		*(task->step ? &steps[task->last].next : &task->step) = step_count;
		task->last = step_count;
		task->cpu = cpu;
		job_count = step.job > job_count ? step.job : job_count;
		steps_left += !!step.job;
	}
	if (fields != EOF || !job_count)
		errx(2, "line %u: wanted JOB TASK CPU WORK_US AFTER WAIT_US", step_count + 1);
}

/* QEMU's CPUs take turns, so give the others theirs. */
static void work(int64_t loops)
{
	for (; loops > LOOPS_A_TURN; loops -= LOOPS_A_TURN) {
		burn(LOOPS_A_TURN);
#if defined(__arm__) || defined(__aarch64__)
		asm volatile("yield");
#endif
	}
	burn(loops);
}

/* The task wakes once, when the step is due. */
static void await(struct task *task, const struct step *step)
{
	struct step *earlier = &steps[step->after];
	struct timespec due;
	int pending;

	pthread_mutex_lock(&lock);
	pending = !earlier->ended_ns;
	if (pending) {
		task->next_waiter = earlier->waiters;
		earlier->waiters = task;
	}
	pthread_mutex_unlock(&lock);

	due = timespec_of(due_ns(step));
	if (pending)
		sigwaitinfo(&wakeup, NULL);
	else if (step->wait_ns)
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
}

static _Noreturn void report(void)
{
	int64_t *reached_ns = calloc(job_count + 1, sizeof(*reached_ns)), total_ns = 0,
		middle_ns = 0;

	for (const struct step *step = &steps[1]; step <= &steps[step_count]; step++) {
		int64_t from_ns = reached_ns[step->job] ?: due_ns(step);

		if (!step->job || step->ended_ns <= from_ns)
			continue;
		if (!reached_ns[step->job] && step->job == job_count / 2 + 1)
			middle_ns = from_ns;
		reached_ns[step->job] = step->ended_ns;
		total_ns += step->ended_ns - from_ns;
	}
	printf("%.1f %lld\n", total_ns / 1000.0 / job_count, (long long)middle_ns / 1000);
	exit(0);
}

static void end(struct step *step)
{
	int64_t now = now_ns();
	int last;

	pthread_mutex_lock(&lock);
	step->ended_ns = now;
	last = step->job && !--steps_left;
	pthread_mutex_unlock(&lock);
	if (last)
		report();

	for (struct task *next, *task = step->waiters; task; task = next) {
		struct itimerspec due = { .it_value = timespec_of(due_ns(&steps[task->step])) };

		next = task->next_waiter;
		if (steps[task->step].wait_ns)
			timer_settime(task->timer, TIMER_ABSTIME, &due, NULL);
		else
			tgkill(process, task->thread, SIGUSR1);
	}
}

static void *play(void *data)
{
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGUSR1 };
	struct task *task = data;
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(task->cpu, &cpus);
	task->thread = gettid();
	event._sigev_un._tid = task->thread;
	if (sched_setaffinity(0, sizeof(cpus), &cpus) ||
	    timer_create(CLOCK_MONOTONIC, &event, &task->timer))
		err(1, "a task on CPU %u", task->cpu);
	pthread_barrier_wait(&ready);

	for (; task->step; task->step = steps[task->step].next) {
		await(task, &steps[task->step]);
		work(steps[task->step].loops);
		end(&steps[task->step]);
	}
	/* A thread's exit would be load. */
	pause();
	return NULL;
}

int main(int argc, char **argv)
{
	unsigned int threads = 1;
	pthread_attr_t attributes;
	pthread_t thread;

	if (argc < 2 || atol(argv[1]) < 1)
		errx(2, "wanted LOOPS_PER_MS, and a graph on standard input");
	read_graph(atol(argv[1]));

	process = getpid();
	prctl(PR_SET_TIMERSLACK, 1);
	sigaddset(&wakeup, SIGUSR1);
	sigprocmask(SIG_BLOCK, &wakeup, NULL);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	for (int i = 0; i < MAX_TASKS; i++)
		threads += !!tasks[i].step;
	pthread_barrier_init(&ready, NULL, threads);
	for (int i = 0; i < MAX_TASKS; i++)
		if (tasks[i].step && pthread_create(&thread, &attributes, play, &tasks[i]))
			errx(1, "too many tasks");

	if (argv[2] && system(argv[2]))
		errx(1, "%s failed", argv[2]);
	steps[0].ended_ns = now_ns();
	pthread_barrier_wait(&ready);
	pause();
}
