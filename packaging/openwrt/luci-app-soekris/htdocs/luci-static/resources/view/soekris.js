// SPDX-License-Identifier: GPL-2.0-only
/* The page: it asks the router, and lays out what is running above the settings. */
/* global dom, fs, poll, rpc, uci, view, live, settings */
'use strict';
'require dom';
'require fs';
'require poll';
'require rpc';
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

/* uci.load() asks only once, and keeps that copy for the form. */
const getSections = rpc.declare({
	object: 'uci',
	method: 'get',
	params: [ 'config', 'type' ],
	expect: { values: {} },
	reject: true
});

function look() {
	return Promise.all([
		ask('why'),
		ask('status'),
		L.resolveDefault(fs.read('/tmp/run/soekris.error'), ''),
		L.resolveDefault(uci.changes(), {}),
		L.resolveDefault(getSections('soekris', 'soekris'), null)
	]).then(([ why, status, failure, changes, sections ]) => ({
		why,
		status,
		failure,
		readable: sections !== null,
		pending: 'soekris' in changes,
		enabled: settings.enabled(Object.values(sections || {}))
	}));
}

return view.extend({
	load: () => Promise.all([ look(), L.resolveDefault(uci.load('soekris').then(() => true), false) ]),

	render([ first, loaded ]) {
		const running = E('div', { id: 'soekris-live' }, live.render(first));

		poll.add(() => look().then(state => dom.content(running, live.render(state))), POLL_SECONDS);

		return Promise.resolve(loaded ? settings.render(first.status.data) : '').then(form => E('div', {}, [
			E('style', {}, [ live.style, settings.style ]),
			E('h2', {}, [ _('CPU Governor') ]),
			running,
			form
		]));
	}
});
