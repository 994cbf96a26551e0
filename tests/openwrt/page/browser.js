// SPDX-License-Identifier: GPL-2.0-only
/* One tab of a headless Chromium, driven through its debugging pipe. */
'use strict';

const { spawn } = require('child_process');
const { once } = require('events');

const FLAGS = [
	'--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
	'--disable-background-networking', '--disable-component-update', '--disable-dev-shm-usage',
	'--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
	'--remote-debugging-pipe'
];
const PATIENCE_MS = 60000;

module.exports = async function launch(profile) {
	const flags = [ ...FLAGS, `--user-data-dir=${profile}`, ...process.getuid() ? [] : [ '--no-sandbox' ] ];
	const child = spawn('chromium', flags, { stdio: [ 'ignore', 'ignore', 'ignore', 'pipe', 'pipe' ] });
	const ended = once(child, 'exit');
	const waiting = new Map();
	const errors = [];
	let unread = '', count = 0, sessionId;

	function send(method, params) {
		const id = ++count;

		child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
		return Promise.race([
			new Promise(resolve => waiting.set(id, resolve)),
			ended.then(() => ({ error: { message: 'Chromium has ended' } }))
		]).then(({ result, error }) => error ? Promise.reject(new Error(error.message)) : result);
	}

	child.stdio[4].setEncoding('utf8').on('data', text => {
		const messages = (unread + text).split('\0');

		unread = messages.pop();
		for (const message of messages.map(json => JSON.parse(json)))
			if (message.id)
				waiting.get(message.id)(message);
			else if (message.method === 'Runtime.exceptionThrown')
				errors.push(message.params.exceptionDetails.exception.description);
	});

	/* Calls a function in the page. */
	async function run(code, ...args) {
		const { result, exceptionDetails } = await send('Runtime.evaluate', {
			expression: `(${code})(...${JSON.stringify(args)})`, awaitPromise: true, returnByValue: true
		});

		if (exceptionDetails)
			throw new Error(result.description);
		return result.value;
	}

	/* Until @check stops throwing. */
	async function until(check) {
		for (const deadline = Date.now() + PATIENCE_MS; ;) {
			try {
				return await check();
			} catch (error) {
				if (Date.now() > deadline)
					throw error;
			}
			await new Promise(resolve => setTimeout(resolve, 50));
		}
	}

	const { targetId } = await send('Target.createTarget', { url: 'about:blank' });

	({ sessionId } = await send('Target.attachToTarget', { targetId, flatten: true }));
	await send('Runtime.enable');
	return { send, run, until, errors, close: () => child.kill() && ended };
};
