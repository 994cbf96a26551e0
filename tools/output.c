// SPDX-License-Identifier: GPL-2.0-only
/* Text for people: results on standard output, everything else on standard error. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "output.h"

#define PARAGRAPH_WIDTH 79
#define LABEL_WIDTH 10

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
		const unsigned char *byte = (const unsigned char *)text;
		size_t len = utf8_length(text);

		if (!len || *byte < ' ' || *byte == 0x7f || (*byte == 0xc2 && byte[1] < 0xa0))
			fputc(*byte == '\t' ? ' ' : '?', stream);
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
	struct str text = { 0 };

	str_vprintf(&text, format, args);
	put_text(stream, ink, str_get(&text));
	str_free(&text);
}

static __printf(3, 4) void put(FILE *stream, enum colour ink, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_format(stream, ink, format, args);
	va_end(args);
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

static __printf(4, 0) void report(struct origin at, enum colour ink, const char *label,
				  const char *format, va_list args)
{
	progress_clear();
	fflush(stdout);
	fputs("soekrisctl: ", stderr);
	if (at.name)
		put(stderr, PLAIN, at.line ? "%s:%u: " : "%s: ", at.name, at.line);
	put_text(stderr, ink, label);
	put_format(stderr, PLAIN, format, args);
	fputc('\n', stderr);
}

int fail(int code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report((struct origin){ 0 }, PLAIN, "", format, args);
	va_end(args);
	return code;
}

int fail_at(struct origin at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(at, PLAIN, "", format, args);
	va_end(args);
	return EXIT_INPUT;
}

void warn_user(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report((struct origin){ 0 }, YELLOW, "warning: ", format, args);
	va_end(args);
}

void warn_at(struct origin at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(at, YELLOW, "warning: ", format, args);
	va_end(args);
}

void note_at(struct origin at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(at, PLAIN, "", format, args);
	va_end(args);
}

/* On a screen each step replaces the last; elsewhere it is a line. */
void progress(const char *format, ...)
{
	va_list args;

	progress_clear();
	fflush(stdout);
	va_start(args, format);
	put_format(stderr, PLAIN, format, args);
	va_end(args);
	progress_shown = is_screen(stderr);
	if (!progress_shown)
		fputc('\n', stderr);
	fflush(stderr);
}

void progress_clear(void)
{
	if (progress_shown) {
		fputs("\r\033[K", stderr);
		fflush(stderr);
	}
	progress_shown = false;
}
