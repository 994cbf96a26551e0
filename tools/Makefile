# SPDX-License-Identifier: GPL-2.0-only
# soekrisctl needs a C compiler and libc. O=dir builds outside the tree.

chosen_compiler := $(CROSS_COMPILE)$(filter-out default,$(origin CC))
ifeq ($(origin CC),default)
CC = $(if $(CROSS_COMPILE),$(CROSS_COMPILE)gcc,cc)
endif

PREFIX ?= /usr/local
SBINDIR ?= $(PREFIX)/sbin
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
CFLAGS ?= -g
# It comes after CFLAGS, as nothing here gains from speed. OPTIMIZE= leaves the choice to them.
OPTIMIZE ?= -Os
INSTALL ?= install
O ?= .

VERSION := $(shell cat ../VERSION)
objects := $(patsubst %.c,$(O)/%.o,$(sort $(wildcard *.c */*.c cmd/*/*.c)) boards.c)
required := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' -I. -I..
warnings := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-missing-field-initializers \
	-Wno-unused-parameter

all: $(O)/soekrisctl

$(O)/soekrisctl: $(objects)
	$(CC) $(CFLAGS) $(OPTIMIZE) $(LDFLAGS) -o $@ $^ $(LDLIBS)

vpath boards.c ../core
$(O)/%.o: %.c $(wildcard */*.h cmd/*/*.h) ../core/boards.h ../core/defaults.h ../VERSION Makefile $(O)/.cc.cmd
	@mkdir -p $(@D)
	$(CC) $(required) $(warnings) $(CPPFLAGS) $(CFLAGS) $(OPTIMIZE) -c -o $@ $<

# Another compiler builds everything anew. An "install" that names none takes what has been built.
$(O)/.cc.cmd: $(if $(chosen_compiler),FORCE,$(if $(filter install,$(MAKECMDGOALS)),,FORCE))
	@mkdir -p $(@D)
	@echo '$(CC)' | cmp -s - $@ || echo '$(CC)' >$@

install: all
	$(INSTALL) -D -m 755 $(O)/soekrisctl "$(DESTDIR)$(SBINDIR)/soekrisctl"
	$(INSTALL) -D -m 644 soekrisctl.8 "$(DESTDIR)$(MANDIR)/man8/soekrisctl.8"
	$(INSTALL) -D -m 644 soekrisctl.bash "$(DESTDIR)$(COMPLETIONDIR)/soekrisctl"

uninstall:
	rm -f "$(DESTDIR)$(SBINDIR)/soekrisctl" "$(DESTDIR)$(MANDIR)/man8/soekrisctl.8" \
		"$(DESTDIR)$(COMPLETIONDIR)/soekrisctl"

clean:
	rm -f $(O)/soekrisctl $(O)/.cc.cmd $(objects)

.PHONY: all install uninstall clean FORCE
