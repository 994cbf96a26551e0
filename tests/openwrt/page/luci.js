// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stand-in for as much of LuCI as the page uses, in the browser. As there, a string is HTML
 * unless it is in an array, and so are titles and descriptions.
 */
'use strict';

async function call(...request) {
	const { result, error } = await (await fetch(`/call?json=${encodeURIComponent(JSON.stringify(request))}`)).json();

	if (error)
		throw new Error(error);
	return result;
}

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
		if (value !== null)
			node.setAttribute(name, value);
	return content(node, children);
}

String.prototype.format = function(...values) {
	const forms = { s: String, d: Math.trunc, h: text => E('p', {}, [ text ]).innerHTML };

	return this.replace(/%([sdh])/g, (match, form) => forms[form](values.shift()));
};

const L = {
	resolveDefault: (promise, fallback) => promise.catch(() => fallback),
	toArray: value => Array.isArray(value) ? value : (value || '').split(/\s+/).filter(Boolean)
};

let sections, readonly, map;

const named = name => sections.find(section => section['.name'] === name);

const uci = {
	load: async name => { sections = sections || await call('load', name); },
	changes: () => call('changes'),
	sections: (config, type) => (sections || []).filter(section => section['.type'] === type),
	get: (config, name, option) => (option ? (named(name) || {})[option] : named(name)) || null,
	add: (config, type, name) => sections.push({ '.name': name, '.type': type }) && name
};

/* Only for "uci get", which unlike uci.load() asks the router each time. */
const rpc = {
	declare: ({ reject }) => (name, type) => call('load', name).then(all => Object.fromEntries(all
		.map((section, i) => [ section['.name'], { ...section, '.index': i } ])
		.filter(([ , section ]) => section['.type'] === type)),
	error => reject ? Promise.reject(error) : {})
};

class Value {
	static extend(methods) {
		const derived = class extends this {};

		Object.assign(derived.prototype, methods);
		return derived;
	}

	cbid(section) {
		return `cbid.soekris.${section}.${this.option}`;
	}

	load(section) {
		return uci.get('soekris', this.ucisection || section, this.option);
	}

	write(section, value) {
		named(this.ucisection || section)[this.option] = value;
	}

	remove(section) {
		delete named(this.ucisection || section)[this.option];
	}

	parse(section) {
		const value = this.formvalue(section);

		if (!value)
			this.remove(section);
		else if (value !== this.loaded)
			this.write(section, value);
	}
}

class Flag extends Value {
	renderWidget(section) {
		return E('div', { id: this.cbid(section) }, E('input', {
			type: 'checkbox', checked: this.loaded === '1' ? '' : null, disabled: readonly ? '' : null
		}));
	}

	formvalue(section) {
		return document.getElementById(this.cbid(section)).firstChild.checked ? '1' : '0';
	}

	parse(section) {
		if (this.formvalue(section) === '0' && this.rmempty !== false)
			this.remove(section);
		else
			this.write(section, this.formvalue(section));
	}
}

class ListValue extends Value {
	renderWidget(section) {
		return E('div', { id: this.cbid(section) }, E('select', { disabled: readonly ? '' : null },
			this.keylist.map((value, i) =>
				E('option', { value, selected: value === this.loaded ? '' : null }, [ this.vallist[i] ]))));
	}

	formvalue(section) {
		return document.getElementById(this.cbid(section)).firstChild.value;
	}
}

class FormMap {
	constructor(config) {
		map = Object.assign(this, { config, readonly, fields: [], root: E('div', { class: 'cbi-map' }) });
	}

	section(kind, name) {
		return {
			option: (Kind, option, title, description = '') => {
				const field = Object.assign(new Kind(), { map, name, option, title, description });

				this.fields.push(field);
				return field;
			}
		};
	}

	findElement(attribute, value) {
		return this.root.querySelector(`[${attribute}="${value}"]`);
	}

	parse() {
		return Promise.all(this.fields.map(field => field.parse(field.name)));
	}

	async render() {
		for (const field of this.fields)
			field.loaded = field.load(field.name);
		return content(this.root, this.fields.map(field => E('div', { 'data-name': field.option }, [
			E('label', {}, field.title), field.renderWidget(field.name), E('div', {}, field.description)
		])));
	}
}

const modules = {
	baseclass: { extend: methods => methods },
	view: { extend: methods => methods },
	dom: { content },
	form: { Map: FormMap, NamedSection: null, Value, Flag, ListValue },
	fs: { exec: (...args) => call('exec', ...args), read: path => call('read', path) },
	poll: { add: (poll, seconds) => poll() && setInterval(poll, 1000 * seconds) },
	rpc,
	uci
};

async function load(name) {
	if (modules[name])
		return modules[name];

	const source = await call('source', name);
	const scope = { E, L, _: text => text };

	for (const [ , needed, alias ] of source.matchAll(/^'require (\S+)(?: as (\S+))?';$/gm))
		scope[alias || needed] = await load(needed);
	return new Function(...Object.keys(scope), source)(...Object.values(scope));
}

function save() {
	map.parse().then(() => call('save', map.config, sections)).then(() => map.render(), error => {
		document.body.append(E('div', { class: 'modal' }, [ error.message ]));
		throw error;
	});
}

call('start').then(async start => {
	const view = await load(`view.${start.view}`);
	const button = E('button', { class: 'cbi-button-save' }, 'Save');

	readonly = start.readonly;
	button.onclick = save;
	document.body.append(E('div', { id: 'view' }, [ await view.render(await view.load()), button ]));
});
