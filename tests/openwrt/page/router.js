// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stand-in for uhttpd, rpcd and procd, on loopback. It serves the package, answers ubus calls
 * as they do, and holds the page to its ACL.
 */
'use strict';

const { once } = require('events');
const fs = require('fs');
const http = require('http');

const FEED = `${__dirname}/../../../packaging/openwrt`;
const APP = `${FEED}/luci-app-soekris`;

const readJson = file => JSON.parse(fs.readFileSync(`${APP}/root/usr/share/${file}/luci-app-soekris.json`));
const [ menu ] = Object.values(readJson('luci/menu.d'));
const acl = readJson('rpcd/acl.d')[menu.depends.acl[0]];
const [ , START ] = /^START=(\d+)$/m.exec(fs.readFileSync(`${FEED}/soekris/files/soekris.init`, 'utf8'));

const [ NOT_FOUND, DENIED, UNKNOWN_ERROR ] = [ 4, 6, 9 ];

const FRESH = {
	scene: null, /* what soekrisctl prints */
	nextScene: null, /* the same, after the service's next reload or stop */
	config: null, /* the file's sections, or 'missing' or 'broken' */
	failure: null, /* the text of soekris.error */
	refusal: null, /* what a reload fails with */
	watched: true, /* procd has the service's trigger */
	atBoot: true,
	readonly: false,
	reachable: true,
	loggedIn: true
};

const router = { app: APP, menu, acl, used: new Set() };

/* One of uci's uncommitted changes, which it replays on the file as that is now. */
function replay(sections, { section: name, type, values, options }) {
	if (type && !sections.some(section => section['.name'] === name))
		sections.push({ '.name': name });

	const section = sections.find(other => other['.name'] === name) || {};

	Object.assign(section, type && { '.type': type }, values);
	(options || []).forEach(option => delete section[option]);
	return sections;
}

function saved() {
	if (typeof router.config === 'string')
		throw router.config === 'missing' ? NOT_FOUND : UNKNOWN_ERROR;
	return router.staged.reduce(replay, structuredClone(router.config));
}

function allows(scope, name, right, levels = [ 'read', 'write' ]) {
	const level = levels.find(each => {
		const granted = (each === 'read' || !router.readonly) && acl[each][scope];

		return granted && (right ? granted[name] || [] : granted).includes(right || name);
	});

	if (level)
		router.used.add([ level, scope, name, right ].join(' ').trim());
	return level;
}

function need(...access) {
	if (!allows(...access))
		throw DENIED;
}

function settle(failure, watched) {
	Object.assign(router, { failure, watched }, !failure && { scene: router.nextScene || router.scene, nextScene: null });
	return failure ? { code: 1, stderr: failure } : { code: 0 };
}

/* tests/guest/openwrt.sh holds the real script to the same. */
const service = {
	enable() {
		router.atBoot = true;
	},
	prepare() {
		Object.assign(router, { watched: true }, router.config === 'missing' && { config: [] });
	},
	reload: () => settle(router.refusal, true),
	stop: () => settle(null, false)
};

function stage(change) {
	need('uci', change.config, null, [ 'write' ]);

	const section = saved().find(other => other['.name'] === change.section);

	if (!change.type && (!section || (change.options && !change.options.some(option => option in section))))
		throw NOT_FOUND;
	router.staged.push(change);
}

/* Each returns its reply if it has one, or throws one of ubus's codes. */
const ubus = {
	file: {
		exec({ command, params }) {
			need('file', [ command, ...params ].join(' '), 'exec');
			if (command === '/usr/sbin/soekrisctl')
				return router.scene[params[0]];
			router.done.push(params[0]);
			return service[params[0]]() || { code: 0 };
		},
		read({ path }) {
			need('file', path, 'read');
			if (!router.failure)
				throw NOT_FOUND;
			return { data: router.failure };
		},
		stat({ path }) {
			need('file', path, 'list');
			if (!router.atBoot || path !== `/etc/rc.d/S${START}soekris`)
				throw NOT_FOUND;
			return { path, type: 'file' };
		},
		write({ path, data }) {
			need('file', path, 'write');
			router.done.push(`${path.replace(/.*\//, '')}=${data}`);
		}
	},
	uci: {
		get({ config }) {
			need('uci', config, null, [ 'read' ]);

			const entries = saved().map((section, i) => [ section['.name'], { ...section, '.index': i } ]);

			return { values: Object.fromEntries(entries) };
		},
		changes: () => ({
			changes: router.staged.length ? { soekris: router.staged.map(change => [ 'set', change.section ]) } : {}
		}),
		add(change) {
			stage({ ...change, section: change.name });
			return { section: change.name };
		},
		set: stage,
		delete: stage
	}
};

/* luci-base grants uci's methods. */
function answer({ id, params: [ , object, method, args ] }) {
	const frame = { jsonrpc: '2.0', id };

	if (!router.loggedIn || (object === 'file' && !allows('ubus', object, method)))
		return { ...frame, error: { code: -32002, message: 'Access denied' } };
	try {
		return { ...frame, result: [ 0 ].concat(ubus[object][method](args) || []) };
	} catch (code) {
		if (typeof code !== 'number')
			throw code;
		return { ...frame, result: [ code ] };
	}
}

/* "Save & Apply" commits, and tells procd, which reloads only a service whose trigger it has. */
function commit(response) {
	if (!router.staged.length)
		return response.writeHead(204).end();
	Object.assign(router, { config: saved(), staged: [] });
	if (router.watched)
		service.reload();
	return response.end('{ "token": "0" }');
}

function page() {
	const scripts = [ 'luci', 'form' ].map(name => fs.readFileSync(`${__dirname}/luci/${name}.js`));
	const start = `start(${JSON.stringify({ view: menu.action.path, readonly: router.readonly })})`;

	return `<!DOCTYPE html><body>${[ ...scripts, start ].map(code => `<script>${code}</script>`).join('')}`;
}

async function serve(request, response) {
	const { pathname } = new URL(request.url, 'http://127.0.0.1');
	let body = '';

	for await (const chunk of request)
		body += chunk;
	if (!router.reachable)
		return request.socket.destroy();
	response.setHeader('Content-Type', `${pathname === '/' ? 'text/html' : 'application/json'}; charset=utf-8`);
	if (pathname.startsWith('/ubus/'))
		return response.end(JSON.stringify(answer(JSON.parse(body))));
	if (pathname.endsWith('/admin/uci/apply_rollback'))
		return commit(response);
	if (pathname.startsWith('/luci-static/'))
		return response.end(fs.readFileSync(`${APP}/htdocs${pathname}`));
	return response.end(page());
}

const server = http.createServer(serve);

module.exports = Object.assign(router, {
	saved,
	start: () => once(server.listen(0, '127.0.0.1'), 'listening'),
	close: () => server.close(),

	/* @done lists what the page has run and written. */
	open(browser, state) {
		Object.assign(router, FRESH, { staged: [], done: [] }, state);
		return browser.send('Page.navigate', { url: `http://127.0.0.1:${server.address().port}/` });
	}
});
