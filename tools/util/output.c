// SPDX-License-Identifier: GPL-2.0-only
/* Text for people: results on standard output, everything else on standard error. */

#include <signal.h>
#include <unistd.h>

#include "util/output.h"
#include "util/process.h"

#define PARAGRAPH_WIDTH 79
#define LABEL_WIDTH 10
/* Only warnings about a line of a file count towards this limit. */
#define MAX_WARNINGS 10

static bool progress_shown;

/* Whether escape sequences make sense on @stream. */
bool is_screen(FILE *stream)
{
	const char *term = getenv("TERM");

	return isatty(fileno(stream)) && !(term && !strcmp(term, "dumb"));
}

static void put_text(FILE *stream, enum colour ink, const char *text)
{
	const char *no_colour = getenv("NO_COLOR");
	bool paint = ink != PLAIN && !(no_colour && *no_colour) && is_screen(stream);

	if (paint)
		fprintf(stream, "\033[%dm", ink);
	while (*text) {
		size_t len = printable_length(text);

		if (!len)
			fputc(*text == '\t' ? ' ' : '?', stream);
		else
			fwrite(text, 1, len, stream);
		text += len ? len : 1;
	}
	if (paint)
		fputs("\033[0m", stream);
}

static __printf(3, 0) void put_format(FILE *stream, enum colour ink, const char *format,
				      va_list args)
{
	__freed char *text = xvasprintf(format, args);

	put_text(stream, ink, text);
}

void print_line(const char *format, ...)
{
	va_list args;

	progress_clear();
	va_start(args, format);
	put_format(stdout, PLAIN, format, args);
	va_end(args);
	putchar('\n');
}

void print_part(enum colour ink, const char *format, ...)
{
	va_list args;

	progress_clear();
	va_start(args, format);
	put_format(stdout, ink, format, args);
	va_end(args);
}

/* Wrapped on a terminal; one line elsewhere, for grep. */
void print_paragraph(enum colour ink, const char *label, const char *text)
{
	bool wrap = isatty(STDOUT_FILENO);
	int column = LABEL_WIDTH - 1;

	print_part(ink, "%-*s", column, label);
	while (*(text += strspn(text, " "))) {
		int len = strcspn(text, " ");

		if (wrap && column >= LABEL_WIDTH && column + 1 + len > PARAGRAPH_WIDTH) {
			column = LABEL_WIDTH - 1;
			printf("\n%*s", column, "");
		}
		print_part(PLAIN, " %.*s", len, text);
		column += 1 + len;
		text += len;
	}
	putchar('\n');
}

int tell(int code, struct origin at, const char *format, ...)
{
	static unsigned int warnings;
	va_list args;

	if (code == WARNING && at.line && ++warnings > MAX_WARNINGS) {
		if (warnings > MAX_WARNINGS + 1)
			return EXIT_OK;
		format = "there are more warnings from here on, which are not shown";
	}
	writes_time_out(true);
	progress_clear();
	fflush(stdout);
	fputs("soekrisctl: ", stderr);
	if (at.name) {
		put_text(stderr, PLAIN, at.name);
		fprintf(stderr, at.line ? ":%u: " : ": ", at.line);
	}
	if (code == WARNING)
		put_text(stderr, YELLOW, "warning: ");
	va_start(args, format);
	put_format(stderr, PLAIN, format, args);
	va_end(args);
	fputc('\n', stderr);
	writes_time_out(false);
	return code == WARNING ? EXIT_OK : code;
}

int cannot_write(const char *path, int err)
{
	return fail(EXIT_FAILED, "cannot write %s: %s", path, strerror(err));
}

/* On a terminal each message replaces the last. Elsewhere each gets a line of its own. */
void progress(const char *format, ...)
{
	va_list args;

	writes_time_out(true);
	progress_clear();
	fflush(stdout);
	va_start(args, format);
	put_format(stderr, PLAIN, format, args);
	va_end(args);
	progress_shown = is_screen(stderr);
	if (!progress_shown)
		fputc('\n', stderr);
	fflush(stderr);
	writes_time_out(false);
}

void progress_clear(void)
{
	if (progress_shown) {
		writes_time_out(true);
		fputs("\r\033[K", stderr);
		fflush(stderr);
		writes_time_out(false);
	}
	progress_shown = false;
}

void report_begin(void)
{
	signal(SIGPIPE, SIG_IGN);
}

void report_end(void)
{
	if (fflush(stdout) || ferror(stdout))
		warn_user("the report could not be written to standard output");
	clearerr(stdout);
}
