// SPDX-License-Identifier: GPL-2.0-only
/* Wording that several parts of the page share. */
/* global baseclass */
'use strict';
'require baseclass';

/* The programs that serve this page. */
const OWN_TASKS = [ 'uhttpd', 'nginx', 'uwsgi', 'luci', 'ubusd', 'rpcd', 'soekrisctl' ];

return baseclass.extend({
	cpus: policy => (policy.cpus.length > 1 ? _('CPUs %s') : _('CPU %s')).format(policy.cpus.join(', ')),

	isOwnLoad: ({ cause, task }) => cause === 'task' && OWN_TASKS.includes(task),

	duration(seconds) {
		if (seconds < 120)
			return _('%s s').format(Math.max(seconds, 0.1).toFixed(seconds < 10 ? 1 : 0));
		if (seconds < 2 * 3600)
			return _('%d min').format(seconds / 60);
		if (seconds < 2 * 86400)
			return _('%d h').format(seconds / 3600);
		return _('%d days').format(seconds / 86400);
	}
});
