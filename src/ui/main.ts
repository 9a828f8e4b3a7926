import { mount } from 'svelte';
import * as client from '../workers/client.ts';
import { ignoreDoubleClicks } from './components/double-clicks.ts';
import { watchFields } from './components/fields.ts';
import App from './core/App.svelte';
import './style.css';

// The benchmarks reach the very workers that the screens use through this.
Object.assign(window, { baleen: client });

ignoreDoubleClicks();
watchFields();
mount(App, { target: document.body });
