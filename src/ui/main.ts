import { mount } from 'svelte';
import * as client from '../workers/client.ts';
import { ignoreDoubleClicks } from './components/double-clicks.ts';
import { watchFields } from './components/fields.ts';
import App from './core/App.svelte';
import { handOver, isHandingOver } from './library/handover.ts';
import './style.css';

// The benchmarks reach the very workers that the screens use through this.
Object.assign(window, { baleen: client });

ignoreDoubleClicks();
watchFields();
if (isHandingOver()) void handOver();
else mount(App, { target: document.body });
