// SPDX-License-Identifier: GPL-2.0-only
/* A stand-in for uhttpd and rpcd, on loopback. It serves the package, and holds it to its ACL. */
'use strict';

const { once } = require('events');
const fs = require('fs');
const http = require('http');

const APP = `${__dirname}/../../../packaging/openwrt/luci-app-soekris`;

const readJson = file => JSON.parse(fs.readFileSync(`${APP}/root/usr/share/${file}/luci-app-soekris.json`));
const [ menu ] = Object.values(readJson('luci/menu.d'));
const acl = readJson('rpcd/acl.d')[menu.depends.acl[0]];

module.exports = async function start() {
	/* A test sets @scene, @config (null if it is broken), @failure and @readonly. */
	const router = { acl, used: new Set() };

	function need(level, scope, name, right) {
		const granted = acl[level][scope];

		if (!(right ? granted[name] || [] : granted).includes(right || name))
			throw new Error('Permission denied');
		router.used.add([ level, scope, name, right ].join(' ').trim());
	}

	function needFile(path, right) {
		need('read', 'ubus', 'file', right);
		need('read', 'file', path, right);
	}

	const calls = {
		start: () => ({ view: menu.action.path, readonly: router.readonly }),
		source: name => fs.readFileSync(`${APP}/htdocs/luci-static/resources/${name.replace(/\./g, '/')}.js`, 'utf8'),
		changes: () => router.staged ? { soekris: [] } : {},
		exec(program, args) {
			needFile([ program, ...args ].join(' '), 'exec');
			return router.scene[args[0]];
		},
		read(path) {
			needFile(path, 'read');
			if (!router.failure)
				throw new Error('Resource not found');
			return router.failure;
		},
		load(name) {
			need('read', 'uci', name);
			if (!router.config)
				throw new Error('Unspecified error');
			return router.staged || router.config;
		},
		save(name, sections) {
			need('write', 'uci', name);
			if (JSON.stringify(sections) !== JSON.stringify(router.config))
				router.staged = sections;
		}
	};

	const server = http.createServer((request, response) => {
		const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');

		response.setHeader('Content-Type', 'text/html; charset=utf-8');
		if (pathname !== '/call')
			return response.end(`<!DOCTYPE html><body><script>${fs.readFileSync(`${__dirname}/luci.js`)}</script>`);
		try {
			const [ name, ...args ] = JSON.parse(searchParams.get('json'));

			return response.end(JSON.stringify({ result: calls[name](...args) }));
		} catch (error) {
			return response.end(JSON.stringify({ error: error.message }));
		}
	}).listen(0, '127.0.0.1');

	await once(server, 'listening');
	return Object.assign(router, {
		show: scene => Object.assign(router, { scene }),
		saved: () => router.staged || router.config,
		close: () => server.close(),
		open(browser, state) {
			Object.assign(router, { staged: null, failure: null, readonly: false }, state);
			return browser.send('Page.navigate', { url: `http://127.0.0.1:${server.address().port}/` });
		}
	});
};
