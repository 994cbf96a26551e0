// SPDX-License-Identifier: GPL-2.0-only
/* Journals of the values that changes replaced. They are under /run, so a reboot clears them. */

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "txn/journal.h"
#include "util/file.h"
#include "util/process.h"
#include "util/text.h"

#define LOCK_WAIT_SECONDS 5
#define LOCK_POLL_SECONDS 0.05

static int lock_fd = -1;

/* Returns the link that points to the matching entry, or else the NULL link that ends the list. */
static struct change **find_link(struct change **link, int owner, const char *name)
{
	while (*link && ((*link)->owner != owner || strcmp((*link)->name, name)))
		link = &(*link)->next;
	return link;
}

struct change *journal_find(const struct journal *journal, int owner, const char *name)
{
	struct change *first = journal->first;

	return *find_link(&first, owner, name);
}

/* An entry that exists already keeps its @before, and takes the new @after. */
void journal_record(struct journal *journal, int owner, const char *name, const char *before,
		    const char *after)
{
	struct change **link = find_link(&journal->first, owner, name);

	if (!*link) {
		*link = xcalloc(1, sizeof(**link));
		**link = (struct change){ owner, xstrdup(name), xstrdup(before) };
	}
	free((*link)->after);
	(*link)->after = xstrdup(after);
}

/* Does nothing if there is no such entry. */
void journal_drop(struct journal *journal, int owner, const char *name)
{
	struct change **link = find_link(&journal->first, owner, name), *change = *link;

	if (!change)
		return;
	*link = change->next;
	free(change->name);
	free(change->before);
	free(change->after);
	free(change);
}

/* Leaves @journal empty, and fit for use again. */
void journal_free(struct journal *journal)
{
	while (journal->first)
		journal_drop(journal, journal->first->owner, journal->first->name);
}

void journal_drop_if(struct journal *journal, bool (*test)(const struct change *, const void *),
		     const void *data)
{
	for (struct change *change = journal->first, *next; change; change = next) {
		next = change->next;
		if (test(change, data))
			journal_drop(journal, change->owner, change->name);
	}
}

/* Sets @khz to what the limit was before, if the journal has that. */
bool journal_limit(const struct journal *journal, int policy, enum limit limit, unsigned int *khz)
{
	const struct change *change = journal_find(journal, policy, limit_files[limit]);

	return change && parse_uint(change->before, khz);
}

bool is_governor_setting(const struct change *change)
{
	return change->owner >= 0 && strchr(change->name, '/');
}

/* A line is: owner, name, before, after, with tabs between. Damaged lines are dropped. */
void journal_parse(struct journal *journal, char *text)
{
	char *line;

	while ((line = strsep(&text, "\n"))) {
		char *number = strsep(&line, "\t"), *name = strsep(&line, "\t");
		char *before = strsep(&line, "\t"), *end;
		long owner = strtol(number, &end, 10);

		if (line && *number && !*end && owner >= OWNER_LOADED && owner <= INT32_MAX &&
		    *name && !strstr(name, "..") && !strchr(line, '\t'))
			journal_record(journal, owner, name, before, line);
	}
}

/* OpenWrt has no /run. */
struct page journal_path(const char *file)
{
	bool old_style = !exists("/run") && exists("/var/run");

	return page_format("%s/run/soekrisctl.%s", old_style ? "/var" : "", file);
}

int journal_load(struct journal *journal, const char *file)
{
	__freed char *text = NULL;
	int len;

	text = read_file(journal_path(file).text, TEXT_LIMIT, &len);
	if (len < 0 && len != -ENOENT)
		return fail(EXIT_FAILED, "cannot read %s: %s", journal_path(file).text,
			    strerror(-len));
	journal_parse(journal, text);
	return EXIT_OK;
}

struct journal journal_read(const char *file)
{
	struct journal journal = { NULL };

	journal_load(&journal, file);
	return journal;
}

/* An empty journal has no file. */
int journal_save(const struct journal *journal, const char *file)
{
	struct page path = journal_path(file);
	__freed char *text = NULL;
	int err = 0;

	for (const struct change *change = journal->first; change; change = change->next)
		append(&text, "%d\t%s\t%s\t%s\n", change->owner, change->name, change->before,
		       change->after);
	if (text)
		err = replace_file(path.text, text);
	else if (unlink(path.text) && errno != ENOENT)
		err = -errno;
	return err ? cannot_write(path.text, -err) : EXIT_OK;
}

/*
 * flock() keeps others out. A holder that is willing to give way also takes an fcntl() lock. That
 * lets others ask the kernel for its PID. Unlike the flock(), it is not shared with the guard
 * process (see txn.c), so it ends when the holder does.
 */
void journal_offer_lock(void)
{
	signals_heed_give_way();
	fcntl(lock_fd, F_SETLK, &(struct flock){ .l_type = F_WRLCK });
}

/* The PID of the lock's holder if it is willing to give way, or else 0. */
static pid_t offered_by(int fd)
{
	struct flock lock = { .l_type = F_WRLCK };

	if (fcntl(fd, F_GETLK, &lock) || lock.l_type == F_UNLCK)
		return 0;
	return MAX(lock.l_pid, 0);
}

bool journal_lock_is_offered(void)
{
	int fd = open(journal_path("lock").text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
	bool offered = offered_by(fd);

	close(fd);
	return offered;
}

/* The holder removes the file, and a lock on a removed file keeps nobody out. */
static bool try_lock(void)
{
	struct stat status;

	if (flock(lock_fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return false;
	return fstat(lock_fd, &status) || status.st_nlink;
}

/* Takes the lock. With @urgent, asks a willing holder to give way. Signals must be held. */
int journal_lock(bool urgent)
{
	double deadline = time_now() + LOCK_WAIT_SECONDS;
	struct page path;
	pid_t holder;

	if (!exists("/var/run"))
		mkdir("/run", 0755);
	path = journal_path("lock");
	for (bool first = true;; first = false) {
		lock_fd = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
		if (lock_fd < 0)
			return cannot_write(path.text, errno);
		if (try_lock())
			return EXIT_OK;
		holder = urgent ? offered_by(lock_fd) : 0;
		close(lock_fd);
		if (holder)
			kill(holder, SIGNAL_GIVE_WAY);
		if (first)
			note_user(holder ? "ending the compare or doctor that is running" :
					   "waiting for another soekrisctl to finish");
		if (!sleep_for(LOCK_POLL_SECONDS))
			return EXIT_FAILED;
		if (time_now() > deadline)
			return fail(EXIT_FAILED, "another soekrisctl is still running; try later");
	}
}

/* Only root may open the lock file. For other users, it counts as locked if it exists. */
bool journal_is_locked(void)
{
	int fd = open(journal_path("lock").text, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
	bool locked;

	if (fd < 0)
		return errno != ENOENT;
	locked = flock(fd, LOCK_SH | LOCK_NB);
	close(fd);
	return locked;
}

void journal_unlock(void)
{
	unlink(journal_path("lock").text);
	close(lock_fd);
	lock_fd = -1;
}
