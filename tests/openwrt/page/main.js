// SPDX-License-Identifier: GPL-2.0-only
/* Usage: node main.js DIRECTORY, which has the output of scenes.sh in "scenes". */
'use strict';

const launch = require('./browser');
const page = require('./page');
const router = require('./router');

const tests = Object.assign({}, ...[ 'live', 'notice', 'form', 'package' ].map(name => require(`./tests/${name}`)));

async function runAll(directory) {
	const browser = await launch(`${directory}/profile`);

	page.setUp(browser, `${directory}/scenes`);
	await router.start();
	for (const [ name, test ] of Object.entries(tests)) {
		if (process.env.ONLY && process.env.ONLY !== name)
			continue;
		const failure = await test().then(() => null, error => error.stack);
		const problems = [ failure, ...browser.errors.splice(0) ].filter(Boolean).join('\n');

		console.log(problems ? `${problems.replace(/^/gm, '# ')}\nnot ok ${name}` : `ok ${name}`);
		process.exitCode |= !!problems;
	}
	await browser.close();
	router.close();
}

runAll(process.argv[2]);
