// SPDX-License-Identifier: GPL-2.0-only
/* The files that come with the page. */
'use strict';

const assert = require('assert').strict;
const { execFileSync } = require('child_process');
const fs = require('fs');
const { main, open, pressButton, save, toggle } = require('../page');
const router = require('../router');

module.exports = {
	async the_acl_grants_nothing_that_the_page_does_not_use() {
		const flat = (value, path) => Array.isArray(value) ? value.map(last => [ ...path, last ].join(' ')) :
			Object.keys(value).flatMap(key => flat(value[key], [ ...path, key ]));

		router.used.clear();
		await open('running', 'broken');
		await pressButton('last');
		await open('tuned', [ main() ]);
		await pressButton();
		await toggle();
		await save();
		assert.deepEqual([ ...router.used ].sort(), flat({ read: router.acl.read, write: router.acl.write }, []).sort());
	},

	async the_translation_template_has_the_pages_strings() {
		assert.equal(fs.readFileSync(`${router.app}/po/templates/soekris.pot`, 'utf8'),
			execFileSync(`${__dirname}/../../template`, { encoding: 'utf8' }),
			'tests/openwrt/template prints what po/templates/soekris.pot should be');
	}
};
