// SPDX-License-Identifier: GPL-2.0-only
/* The vocabulary of the page's tests. */
'use strict';

const assert = require('assert').strict;
const fs = require('fs');
const router = require('./router');

const scenes = {};
let browser;

/* As rpcd replies, which leaves out an empty stream. */
function readScenes(file) {
	const lines = fs.readFileSync(file, 'utf8').matchAll(/^scene (\w+) (\w+) (\w+) (.*)$/gm);

	for (const [ , scene, command, part, text ] of lines) {
		const reply = (scenes[scene] = scenes[scene] || { why: {}, status: {} })[command];

		if (part === 'code')
			reply.code = Number(text);
		else
			reply[`std${part}`] = `${reply[`std${part}`] || ''}${text}\n`;
	}
}

const printed = (scene, command) => JSON.parse(scenes[scene][command].stdout);

/* Makes the scene "edited", for what no guest can be made to print at will. */
function edited(scene, command, edit) {
	const data = printed(scene, command);

	edit(data);
	scenes.edited = { ...scenes[scene], [command]: { code: 0, stdout: JSON.stringify(data) } };
	return 'edited';
}

const main = options => ({ '.name': 'main', '.type': 'soekris', enabled: '1', ...options });
const policy = (number, options) => ({ '.name': `policy${number}`, '.type': 'policy', ...options });
const field = (option, section = 'main') => `[id="cbid.json.${section}.${option}"]`;

const until = check => browser.until(check);
const all = (selector, property = 'textContent') =>
	browser.run((s, p) => Array.from(document.querySelectorAll(s), node => node[p]), selector, property);
const text = async selector => (await all(selector)).join('\n');
const shows = (selector, pattern) => until(async () => assert.match(await text(selector), pattern));
const click = selector => browser.run(s => document.querySelector(s).click(), selector);
const choose = (selector, value) => browser.run((s, v) => {
	const select = document.querySelector(`${s} select`);

	select.value = v;
	if (select.value !== v)
		throw new Error(`${s} does not offer ${v}`);
	select.dispatchEvent(new Event('change', { bubbles: true }));
}, selector, value);

/* Its title, paragraphs and buttons, a line each. */
const NOTICE = '#soekris-notice .alert-message > *';

async function open(scene, config = [ main() ], more = {}) {
	await browser.run(() => document.querySelectorAll('#view').forEach(view => view.remove()));
	await router.open(browser, { scene: scenes[scene], config, ...more });
	await shows('.cbi-button-save', /./);
}

/* A button spins until its work is done. */
async function press(selector) {
	await click(selector);
	await until(async () => assert.deepEqual(await all('.spinning[class*=cbi-button]'), []));
}

async function save() {
	await press('.cbi-button-save');
	return router.saved();
}

async function saveAndApply() {
	await press('.cbi-button-apply');
	await until(() => assert.deepEqual(router.staged, []));
	return router.config;
}

async function expectRefusal(message) {
	await press('.cbi-button-save');
	await shows('.modal', message);
	await until(() => assert.match(browser.errors.pop(), message));
	assert.deepEqual(router.staged, []);
}

module.exports = {
	all, choose, edited, expectRefusal, field, main, open, policy, press, printed, save, saveAndApply, scenes, shows, text,
	until,

	notice: () => text(NOTICE),
	noticeBecomes: pattern => shows(NOTICE, pattern),
	pressButton: (which = 'first') => press(`#soekris-notice button:${which}-of-type`),

	toggle: () => click(`${field('enabled')} [type=checkbox]`),
	isOn: async () => (await all(`${field('enabled')} :checked`)).length === 1,
	tick: mhz => click(`${field('skip_freqs')} [value="${mhz}MHz"]`),
	ticked: () => all(`${field('skip_freqs')} :checked`, 'value'),
	chosen: () => all('#view option:checked'),

	setUp(launched, file) {
		browser = launched;
		readScenes(file);
	}
};
