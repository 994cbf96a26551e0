# SPDX-License-Identifier: GPL-2.0-only
# soekrisctl needs a C compiler and libc. O=dir builds outside the tree.

PREFIX ?= /usr/local
SBINDIR ?= $(PREFIX)/sbin
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
CFLAGS ?= -Os -g
INSTALL ?= install
O ?= .

VERSION := $(shell cat ../VERSION)
objects := $(patsubst %.c,$(O)/%.o,$(sort $(wildcard *.c)))
required := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"'
warnings := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-missing-field-initializers

all: $(O)/soekrisctl

$(O)/soekrisctl: $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/%.o: %.c $(wildcard *.h) ../VERSION Makefile
	@mkdir -p $(O)
	$(CC) $(required) $(warnings) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

install: all
	$(INSTALL) -D -m 755 $(O)/soekrisctl "$(DESTDIR)$(SBINDIR)/soekrisctl"
	$(INSTALL) -D -m 644 soekrisctl.8 "$(DESTDIR)$(MANDIR)/man8/soekrisctl.8"
	$(INSTALL) -D -m 644 soekrisctl.bash "$(DESTDIR)$(COMPLETIONDIR)/soekrisctl"

uninstall:
	rm -f "$(DESTDIR)$(SBINDIR)/soekrisctl" "$(DESTDIR)$(MANDIR)/man8/soekrisctl.8" \
		"$(DESTDIR)$(COMPLETIONDIR)/soekrisctl"

clean:
	rm -f $(O)/soekrisctl $(objects)

.PHONY: all install uninstall clean
