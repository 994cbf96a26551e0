/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOEKRISCTL_CHECK_SETUP_H
#define SOEKRISCTL_CHECK_SETUP_H

#include "measure/exam.h"

/* A driver or a governor that is set up badly. @path is that of the configuration. */
void check_setup(const struct exam *exams, const struct policies *policies, const char *path);

#endif
