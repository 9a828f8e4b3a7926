import { MediaQuery } from 'svelte/reactivity';

const small = new MediaQuery('(width < 700px), (height < 500px)');
const touch = new MediaQuery('pointer: coarse');

/** A phone, upright or on its side, or a window as small. The styles use the same limits. */
export const isSmallScreen = (): boolean => small.current;

/** Whether to mention keys. A touch screen has none, and a small one has no room for them. */
export const showsKeys = (): boolean => !touch.current && !small.current;
