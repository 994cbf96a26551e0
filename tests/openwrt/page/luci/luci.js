// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stand-in for as much of LuCI as the page uses, in the browser; form.js has the rest. As there,
 * a string is HTML unless it is in an array.
 */
/* global form, maps */
'use strict';

function content(node, children) {
	if (typeof children === 'string')
		node.innerHTML = children;
	else
		node.replaceChildren(...[].concat(children));
	return node;
}

function E(tag, attributes, children = []) {
	const node = document.createElement(tag);

	for (const [ name, value ] of Object.entries(attributes))
		if (typeof value === 'function')
			node.addEventListener(name, value);
		else if (value !== null)
			node.setAttribute(name, value);
	return content(node, children);
}

String.prototype.format = function(...values) {
	const forms = { s: String, d: Math.trunc, h: text => E('p', {}, [ text ]).innerHTML };

	return this.replace(/%([sdh%])/g, (match, kind) => kind === '%' ? kind : forms[kind](values.shift()));
};

const L = {
	resolveDefault: (promise, fallback) => Promise.resolve(promise).catch(() => fallback),
	toArray: value => Array.isArray(value) ? value : (value || '').split(/\s+/).filter(Boolean)
};

/* A call resolves to the reply, or to ubus's code unless @reject is set. */
const rpc = {
	declare: ({ object, method, params = [], reject }) => async (...values) => {
		const args = Object.fromEntries(params.map((name, i) => [ name, values[i] ]));
		const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'call', params: [ '0', object, method, args ] });
		const { result, error } = await (await fetch('/ubus/', { method: 'POST', body })).json();

		if (error || (reject && result[0]))
			throw new Error(`RPC call to ${object}/${method} failed`);
		return result.pop();
	},
	getStatusText: code => `ubus code ${code}`
};

const callUci = (method, args) =>
	rpc.declare({ object: 'uci', method, params: Object.keys(args), reject: true })(...Object.values(args));

/* It asks for a file once, even if that fails, and keeps changes until save(). */
const uci = {
	async load(config) {
		this.loading = this.loading || callUci('get', { config }).then(({ values }) => { this.values = values; });
		await this.loading;
	},

	unload() {
		Object.assign(this, { loading: null, values: {}, unsent: [] });
	},

	changes: () => callUci('changes', {}).then(reply => reply.changes),

	sections() {
		return Object.values(this.values);
	},

	get(config, section) {
		return this.values[section] || null;
	},

	add(config, type, name) {
		this.values[name] = { '.name': name, '.type': type };
		this.unsent.push([ 'add', { config, type, name } ]);
		return name;
	},

	set(config, section, option, value) {
		this.values[section][option] = value;
		this.unsent.push([ 'set', { config, section, values: { [option]: value } } ]);
	},

	unset(config, section, option) {
		delete this.values[section][option];
		this.unsent.push([ 'delete', { config, section, options: [ option ] } ]);
	},

	async save() {
		for (const [ method, args ] of this.unsent.splice(0))
			await callUci(method, args);
	}
};

const ui = {
	addNotification: (title, node) => document.body.append(E('div', { class: 'alert-message' }, [ node ])),

	showModal: (title, nodes) => document.body.append(E('div', { class: 'modal' }, nodes)),
	hideModal: () => document.querySelector('.modal').remove(),

	createHandlerFn: (context, handler) => async ({ currentTarget: button }) => {
		button.classList.add('spinning');
		try {
			await handler();
		} finally {
			button.classList.remove('spinning');
		}
	},

	changes: {
		async apply() {
			if ((await fetch('/cgi-bin/luci/admin/uci/apply_rollback', { method: 'POST' })).status === 204)
				ui.showModal('', 'There are no changes to apply');
		}
	}
};

/* A poll that has not ended is not repeated. */
function addPoll(poll, seconds) {
	poll().finally(() => setTimeout(addPoll, 1000 * seconds, poll, seconds));
}

const handleSave = () => Promise.all(Array.from(document.querySelectorAll('.cbi-map'), node => maps.get(node).save()));

const modules = {
	baseclass: { extend: methods => methods },
	view: { extend: methods => ({ handleSave, ...methods }) },
	dom: { content },
	poll: { add: addPoll },
	rpc,
	uci,
	ui
};

async function load(name) {
	if (modules[name])
		return modules[name];

	const source = await (await fetch(`/luci-static/resources/${name.replace(/\./g, '/')}.js`)).text();
	const scope = { E, L, _: text => text };

	for (const [ , needed, alias ] of source.matchAll(/^'require (\S+)(?: as (\S+))?';$/gm))
		scope[alias || needed] = await load(needed);
	modules[name] = new Function(...Object.keys(scope), source)(...Object.values(scope));
	return modules[name];
}

window.start = async ({ view: name, readonly }) => {
	L.hasViewPermission = () => !readonly;
	modules.form = form;
	uci.unload();

	const view = await load(`view.${name}`);
	const button = (kind, handler) => E('button', {
		class: `cbi-button-${kind}`, click: ui.createHandlerFn(view, handler), disabled: readonly ? '' : null
	}, kind);

	document.body.append(E('div', { id: 'view' }, [
		await view.render(await view.load()),
		button('apply', () => view.handleSaveApply(null, '0')),
		button('save', () => view.handleSave())
	]));
};
