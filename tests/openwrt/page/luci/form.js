// SPDX-License-Identifier: GPL-2.0-only
/* A stand-in for LuCI's forms, with no values but the fields' defaults. Titles and descriptions are HTML. */
/* global E, content */
'use strict';

/* The map of each node that has one. */
const maps = new WeakMap();

class Value {
	static extend(methods) {
		const derived = class extends this {};

		Object.assign(derived.prototype, methods);
		return derived;
	}

	cbid(section) {
		return `cbid.json.${section}.${this.option}`;
	}

	input(section) {
		return this.map.findElement('id', this.cbid(section)).firstChild;
	}

	frame(section, tag, attributes, children) {
		return E('div', { id: this.cbid(section) },
			E(tag, { ...attributes, disabled: this.map.readonly ? '' : null }, children));
	}
}

class Flag extends Value {
	renderWidget(section) {
		return this.frame(section, 'input', { type: 'checkbox', checked: this.default === '1' ? '' : null });
	}

	formvalue(section) {
		return this.input(section).checked ? '1' : '0';
	}
}

class ListValue extends Value {
	value(value, label) {
		this.choices = [ ...this.choices || [], [ value, label ] ];
	}

	renderWidget(section) {
		return this.frame(section, 'select', {}, this.choices.map(([ value, label ]) =>
			E('option', { value, selected: value === this.default ? '' : null }, [ label ])));
	}

	formvalue(section) {
		return this.input(section).value;
	}
}

class JSONMap {
	constructor(data) {
		Object.assign(this, { data, sections: [], root: E('div', { class: 'cbi-map' }) });
		maps.set(this.root, this);
	}

	section(kind, name, type, heading) {
		const fields = [];

		this.sections.push({ name, heading, fields });
		return {
			option: (Kind, option, title, description = '') => {
				fields.push(Object.assign(new Kind(), { map: this, option, title, description }));
				return fields[fields.length - 1];
			}
		};
	}

	findElement(attribute, value) {
		return this.root.querySelector(`[${attribute}="${value}"]`);
	}

	/* A section that the data lacks shows no fields. */
	async render() {
		return content(this.root, this.sections.flatMap(({ name, heading, fields }) => [
			E('h3', {}, heading),
			...(this.data[name] ? fields : []).map(field => E('div', { 'data-name': field.option }, [
				E('label', {}, field.title), field.renderWidget(name), E('div', {}, field.description)
			]))
		]));
	}
}

window.form = { JSONMap, NamedSection: null, Value, Flag, ListValue };
