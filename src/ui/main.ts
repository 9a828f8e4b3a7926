import { mount } from 'svelte';
import * as client from '../workers/client.ts';
import { ignoreDoubleClicks } from './double-clicks.ts';
import { watchFields } from './fields.ts';
import App from './shell/App.svelte';
import './style.css';

// The benchmarks reach the very workers that the screens use through this.
Object.assign(window, { baleen: client });

ignoreDoubleClicks();
watchFields();
mount(App, { target: document.body });
