// SPDX-License-Identifier: GPL-2.0-only
/* The page: it asks the router, and lays out what is running above the settings. */
/* global dom, fs, poll, uci, view, live, settings */
'use strict';
'require dom';
'require fs';
'require poll';
'require uci';
'require view';
'require soekris.live as live';
'require soekris.settings as settings';

const POLL_SECONDS = 3;

/* Resolves to { data } or { error }. The ACL names each of these command lines. */
function ask(command) {
	return fs.exec('/usr/sbin/soekrisctl', [ command, '--json' ])
		.then(reply => reply.code ?
			{ error: reply.stderr || _('soekrisctl ended with code %d.').format(reply.code) } :
			{ data: JSON.parse(reply.stdout) })
		.catch(error => ({ error: _('Cannot run soekrisctl: %s').format(error.message) }));
}

function look() {
	return Promise.all([
		ask('why'),
		ask('status'),
		L.resolveDefault(fs.read('/tmp/run/soekris.error'), ''),
		L.resolveDefault(uci.changes(), {}),
		uci.load('soekris').then(() => true, () => false)
	]).then(([ why, status, failure, changes, readable ]) =>
		({ why, status, failure, readable, pending: 'soekris' in changes, enabled: settings.enabled() }));
}

return view.extend({
	load: look,

	render(first) {
		const running = E('div', { id: 'soekris-live' }, live.render(first));

		poll.add(() => look().then(state => dom.content(running, live.render(state))), POLL_SECONDS);

		return Promise.resolve(first.readable ? settings.render(first.status.data) : '').then(form => E('div', {}, [
			E('style', {}, [ live.style, settings.style ]),
			E('h2', {}, [ _('CPU Governor') ]),
			running,
			form
		]));
	}
});
