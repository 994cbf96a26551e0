// SPDX-License-Identifier: GPL-2.0-only
// Usage: node overview.js ROOT
//
// Call the section that is installed under ROOT as LuCI's overview does: load(), then render().
'use strict';
const assert = require('assert').strict;
const { existsSync, readFileSync } = require('fs');

const root = process.argv[2];
const source = readFileSync(`${root}/www/luci-static/resources/view/status/include/05_soekris-missing.js`, 'utf8');
const allowed = JSON.parse(readFileSync(`${root}/usr/share/rpcd/acl.d/soekris-missing.json`))['soekris-missing'].read;

// What the section shows after two polls, if running its command gives answer().
async function shown(answer) {
	const commands = [];
	const section = new Function('baseclass', 'fs', 'L', 'E', source)(
		{ extend: members => members },
		{ exec: command => commands.push(command) && answer() },
		{ resolveDefault: (promise, fallback) => promise.catch(() => fallback) },
		(tag, attributes, children) => children);

	await section.load();
	const content = section.render(await section.load());

	assert.equal(commands.length, 1);
	assert.ok(existsSync(root + commands[0]));
	assert.deepEqual(allowed.file[commands[0]], [ 'exec' ]);
	return content;
}

(async () => {
	// E() takes a string for HTML, and the strings in an array for text.
	assert.deepEqual(await shown(async () => ({ code: 0, stdout: '<b>gone' })), [ '<b>gone' ]);
	assert.equal(await shown(async () => ({ code: 0 })), null);
	assert.equal(await shown(() => Promise.reject(new Error('Permission denied'))), null);
})();
