// SPDX-License-Identifier: GPL-2.0-only
/* What the page asks of the router. The ACL names each path and command line. */
/* global baseclass, rpc, uci */
'use strict';
'require baseclass';
'require rpc';
'require uci';

const TUNABLES = '/sys/devices/system/cpu/cpufreq/soekris';
const UBUS_NOT_FOUND = 4;

/* These resolve to the reply or to one of ubus's codes, and reject only if nothing answers. */
const declare = (object, method, ...params) => rpc.declare({ object, method, params });
const exec = declare('file', 'exec', 'command', 'params');
const read = declare('file', 'read', 'path');
const stat = declare('file', 'stat', 'path');
const write = declare('file', 'write', 'path', 'data');
/* uci.load() would ask only once. */
const getConfig = declare('uci', 'get', 'config');

const isCode = reply => typeof reply === 'number';
const refusal = (what, code) => _('Cannot use %s: %s').format(what, rpc.getStatusText(code));

/* Resolves to { data } or { error, code }. */
async function ask(command) {
	const reply = await exec('/usr/sbin/soekrisctl', [ command, '--json' ]);

	if (isCode(reply))
		return { error: refusal('soekrisctl', reply) };
	if (reply.code)
		return { error: reply.stderr || _('soekrisctl ended with code %d.').format(reply.code), code: reply.code };
	try {
		return { data: JSON.parse(reply.stdout) };
	} catch (error) {
		return { error: _('The output of soekrisctl is not complete.') };
	}
}

/* Resolves to what a failed action said, or to ''. */
async function service(action) {
	const reply = await exec('/etc/init.d/soekris', [ action ]);

	if (isCode(reply))
		throw new Error(refusal('/etc/init.d/soekris', reply));
	return reply.code ? reply.stderr || _('"service soekris %s" failed.').format(action) : '';
}

async function insist(action) {
	const failure = await service(action);

	if (failure)
		throw new Error(failure);
}

/* In the file's order. A missing file has none, and one that uci cannot read gives null. */
function sectionsOf(reply) {
	if (isCode(reply))
		return reply === UBUS_NOT_FOUND ? [] : null;
	return Object.values(reply.values).sort((a, b) => a['.index'] - b['.index']);
}

return baseclass.extend({
	/* The sections include this login's changes that wait for "Save & Apply". */
	look: () => Promise.all([
		ask('why'),
		ask('status'),
		read('/tmp/run/soekris.error'),
		stat('/etc/rc.d/S16soekris'),
		getConfig('soekris'),
		uci.changes()
	]).then(([ why, status, failure, link, file, changes ]) => ({
		time: new Date(),
		why,
		status,
		failure: failure.data,
		startsAtBoot: link !== UBUS_NOT_FOUND,
		sections: sectionsOf(file),
		fileMissing: file === UBUS_NOT_FOUND,
		changes
	})),

	prepare: () => insist('prepare'),
	startAtBoot: () => insist('enable'),

	/* If one of these two fails, the next look finds why. */
	reload: () => service('reload'),
	stop: () => service('stop'),

	async setTunable(name, text) {
		const code = await write(`${TUNABLES}/${name}`, `${text}\n`);

		if (code)
			throw new Error(refusal(name, code));
	}
});
